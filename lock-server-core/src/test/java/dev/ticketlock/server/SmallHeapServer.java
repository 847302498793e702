package dev.ticketlock.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** A server with the default limits in a process with 256 MB of heap, whose clock moves only when told to. */
final class SmallHeapServer implements AutoCloseable {
    private final Process process;
    private final BufferedReader answers;
    private final PrintStream questions;
    final int port;

    SmallHeapServer() throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapServer.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        answers = process.inputReader();
        questions = new PrintStream(process.getOutputStream(), true, UTF_8);
        port = (int) ask("port");
    }

    /** See {@link #main} for the questions. */
    long ask(String question) throws IOException {
        questions.println(question);
        return Long.parseLong(answers.readLine());
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }

    public static void main(String[] arguments) throws IOException {
        PrintStream out = System.out;
        System.setOut(System.err);
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.INFO);
        AtomicLong nanoTime = new AtomicLong();
        try (LockServer server =
                LockServer.builder().port(0).clock(nanoTime::get).start()) {
            BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String question = in.readLine(); question != null; question = in.readLine()) {
                out.println(
                        switch (question) {
                            case "port" -> server.port();
                            case "heap" -> liveHeap();
                            case "connections" -> server.usage().connections();
                            case "keys" -> server.usage().table().keys();
                            case "pass a second" -> nanoTime.addAndGet(1_000_000_000);
                            default -> throw new IllegalArgumentException(question);
                        });
            }
        }
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
