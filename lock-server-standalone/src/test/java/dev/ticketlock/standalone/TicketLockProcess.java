package dev.ticketlock.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The executable in a process of its own: from the test class path, or from the jar that {@code -Dticketlock.jar} names. */
public final class TicketLockProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(120);
    private static final String LISTENING = "Listening for clients on \\S+:(\\d+), admin on \\S+:(\\d+)\\s";
    private static final Set<Integer> HANDED_OUT = ConcurrentHashMap.newKeySet();

    private final Process process;
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final Thread reader = new Thread(this::copyOutput, "process-output");

    public record Response(int status, String body) {}

    /** Runs any command line, such as {@link #command} behind a wrapper. */
    public TicketLockProcess(Map<String, String> environment, List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .keySet()
                .removeIf(name -> name.startsWith("TICKETLOCK_") || name.equals("JAVA_TOOL_OPTIONS"));
        builder.environment().putAll(environment);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        reader.setDaemon(true);
        reader.start();
    }

    public static TicketLockProcess start(String... args) {
        return start(Map.of(), args);
    }

    public static TicketLockProcess start(Map<String, String> environment, String... args) {
        return new TicketLockProcess(environment, command(args));
    }

    public static List<String> command(String... args) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx256m"));
        String jar = System.getProperty("ticketlock.jar");
        command.addAll(
                jar == null
                        ? List.of("-cp", System.getProperty("java.class.path"), Main.class.getName())
                        : List.of("-jar", jar));
        command.addAll(List.of(args));
        return command;
    }

    /** A port below those that the system gives to outgoing connections, so that it stays free across a restart. */
    public static int freePort() {
        for (int attempt = 1; ; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(10_000, 32_000);
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                if (HANDED_OUT.add(port)) {
                    return probe.getLocalPort();
                }
            } catch (IOException taken) {
                if (attempt >= 100) {
                    throw new UncheckedIOException(taken);
                }
            }
        }
    }

    public Matcher awaitOutput(String regex) {
        Pattern pattern = Pattern.compile(regex);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .forever()
                .until(() -> !reader.isAlive() || pattern.matcher(output()).find() || System.nanoTime() - deadline > 0);
        Matcher matcher = pattern.matcher(output());
        if (!matcher.find()) {
            throw new AssertionError("Expected /" + regex + "/ in:\n" + output());
        }
        return matcher;
    }

    public TicketLockProcess awaitListening() {
        awaitOutput(LISTENING);
        return this;
    }

    public int port() {
        return Integer.parseInt(awaitOutput(LISTENING).group(1));
    }

    public int adminPort() {
        return Integer.parseInt(awaitOutput(LISTENING).group(2));
    }

    /** Standard output and standard error so far. */
    public String output() {
        return output.toString(UTF_8);
    }

    public long pid() {
        return process.pid();
    }

    public Response http(String path) {
        try {
            HttpURLConnection http = (HttpURLConnection)
                    URI.create("http://127.0.0.1:" + adminPort() + path).toURL().openConnection(Proxy.NO_PROXY);
            http.setReadTimeout((int) PATIENCE.toMillis());
            try (InputStream in = http.getResponseCode() < 400 ? http.getInputStream() : http.getErrorStream()) {
                return new Response(http.getResponseCode(), new String(in.readAllBytes(), UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** SIGKILL, and waits for the end. */
    public void kill() {
        process.toHandle().destroyForcibly();
        awaitExit();
    }

    /** SIGTERM, and returns the exit code. */
    public int terminate() {
        process.toHandle().destroy();
        return awaitExit();
    }

    public int awaitExit() {
        try {
            if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new AssertionError("The process did not end:\n" + output());
            }
            reader.join(5_000);
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        kill();
    }

    private void copyOutput() {
        try (InputStream in = process.getInputStream()) {
            in.transferTo(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
