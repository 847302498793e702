package dev.ticketlock.verification.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A process that this one started, with its output appended to a log file. It is killed when it is closed or this JVM
 * ends. Every wait is bounded by {@link Waiting#PATIENCE}.
 */
public final class ChildProcess implements AutoCloseable {
    private static final int OUTPUT_SHOWN = 2_000;
    private static final Set<ChildProcess> OPEN = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(ChildProcess::close)));
    }

    private final Process process;
    private final Path log;
    private final long logStart;

    private ChildProcess(Process process, Path log, long logStart) {
        this.process = process;
        this.log = log;
        this.logStart = logStart;
    }

    public static ChildProcess start(Path log, List<String> command) {
        return start(log, command, Map.of());
    }

    /** The child gets {@code environment}, and none of this process's {@code TICKETLOCK_*} variables. */
    public static ChildProcess start(Path log, List<String> command, Map<String, String> environment) {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
        builder.environment().keySet().removeIf(name -> name.startsWith("TICKETLOCK_"));
        builder.environment().putAll(environment);
        try {
            Files.createDirectories(log.toAbsolutePath().getParent());
            long logStart = log.toFile().length();
            ChildProcess child = new ChildProcess(builder.start(), log, logStart);
            OPEN.add(child);
            return child;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start " + command.get(0), e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** The child's standard input. */
    public OutputStream input() {
        return process.getOutputStream();
    }

    /** What this child has written so far, without what the log held before. */
    public String output() {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(logStart);
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Polls the condition, and fails at once, with the end of the output, if the child ends first. */
    public void await(String what, BooleanSupplier condition) {
        Waiting.until(what + " (see " + log + ")", Waiting.PATIENCE, () -> {
            boolean wasAlive = isAlive();
            boolean met = condition.getAsBoolean();
            if (!met && !wasAlive) {
                throw new IllegalStateException("Waited for " + what + ", but " + describeExit());
            }
            return met;
        });
    }

    /** Waits for the first match in the output. */
    public Matcher awaitOutput(String regex) {
        Matcher matcher = Pattern.compile(regex).matcher("");
        await("the output /" + regex + "/", () -> matcher.reset(output()).find());
        return matcher;
    }

    /** SIGSTOP. */
    public void pause() {
        signal("STOP");
    }

    /** SIGCONT. */
    public void resume() {
        signal("CONT");
    }

    /** SIGKILL, without waiting, so that several children can die at one moment. */
    public void sendKill() {
        process.toHandle().destroyForcibly();
    }

    /** SIGKILL, and waits for the end. */
    public void kill() {
        sendKill();
        awaitExit();
    }

    /** SIGTERM, and returns the exit code. */
    public int terminate() {
        process.toHandle().destroy();
        return awaitExit();
    }

    public int awaitExit() {
        try {
            if (!process.waitFor(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new IllegalStateException("Process " + pid() + " did not end (see " + log + ")");
            }
        } catch (InterruptedException e) {
            throw Waiting.interrupted(e);
        }
        OPEN.remove(this);
        return process.exitValue();
    }

    /** Waits for the end, and fails with the end of the output unless the exit code is 0. */
    public void awaitSuccess() {
        if (awaitExit() != 0) {
            throw new IllegalStateException(describeExit());
        }
    }

    /** The exit code and the last output, once the child has ended. */
    public Optional<String> exit() {
        return isAlive() ? Optional.empty() : Optional.of(describeExit());
    }

    /** Kills the child and its descendants. */
    @Override
    public void close() {
        if (isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
        }
        kill();
    }

    private String describeExit() {
        String output = output();
        return "the process that writes " + log + " ended with code " + process.exitValue() + ":\n"
                + output.substring(Math.max(0, output.length() - OUTPUT_SHOWN));
    }

    private void signal(String name) {
        // The id of a process that has ended may be another's by now.
        if (!isAlive()) {
            throw new IllegalStateException("Cannot send SIG" + name + ": " + describeExit());
        }
        start(log, List.of("bash", "-c", "kill -" + name + " " + pid())).awaitSuccess();
    }
}
