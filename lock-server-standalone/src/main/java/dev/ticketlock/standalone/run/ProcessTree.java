package dev.ticketlock.standalone.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A command and every process that it starts. */
final class ProcessTree {
    /** Descendants inherit this variable, which identifies them on Linux after their parent has ended. */
    private static final String MARK = "TICKETLOCK_RUN_ID";

    private static final long POLL_NANOS = Duration.ofMillis(10).toNanos();

    private final String id = UUID.randomUUID().toString();
    private final Process root;
    private final Set<ProcessHandle> known = new LinkedHashSet<>();

    /** Starts the command directly, without a shell, on this process's input and output. */
    ProcessTree(List<String> command, Map<String, String> variables) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.environment().putAll(variables);
        // Under another run, the command belongs to both.
        builder.environment().merge(MARK, id, (outer, own) -> outer + "," + own);
        root = builder.start();
        known.add(root.toHandle());
    }

    /** The exit code of the command itself. */
    CompletableFuture<Integer> exit() {
        return root.onExit().thenApply(Process::exitValue);
    }

    /** Sends SIGTERM, and waits at most that long. Returns whether none is left. */
    boolean terminate(Duration patience) {
        // Only to those that run now: what they start in order to clean up may finish.
        running().forEach(ProcessHandle::destroy);
        return awaitEnd(patience, process -> {});
    }

    /** Sends SIGKILL until none is left, for at most that long. Returns whether none is left. */
    boolean kill(Duration patience) {
        known.forEach(ProcessHandle::destroyForcibly);
        return awaitEnd(patience, ProcessHandle::destroyForcibly);
    }

    private boolean awaitEnd(Duration patience, Consumer<ProcessHandle> forEachLeft) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (List<ProcessHandle> left = running(); !left.isEmpty(); left = running()) {
            left.forEach(forEachLeft);
            if (deadline - System.nanoTime() <= 0) {
                return false;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        return true;
    }

    /** Parents come before their children, so that none sees a child end and goes on to its next step. */
    private List<ProcessHandle> running() {
        known.removeIf(process -> !isRunning(process));
        orphans().forEach(known::add);
        Set<ProcessHandle> searched = new HashSet<>();
        for (ProcessHandle process : List.copyOf(known)) {
            if (searched.add(process)) {
                process.descendants().forEach(descendant -> {
                    searched.add(descendant);
                    known.add(descendant);
                });
            }
        }
        return known.stream().filter(ProcessTree::isRunning).toList();
    }

    /** The system gives an orphan to this process or one of its ancestors. Only their younger children can be ours. */
    private Stream<ProcessHandle> orphans() {
        ProcessHandle self = ProcessHandle.current();
        Instant born = startOf(self);
        Stream<ProcessHandle> ancestors = Stream.iterate(
                self, Objects::nonNull, process -> process.parent().orElse(null));
        // In a container entered from outside, process 1 adopts orphans without being an ancestor.
        return Stream.concat(ancestors, ProcessHandle.of(1).stream())
                .distinct()
                .flatMap(ProcessHandle::children)
                .filter(process -> !startOf(process).isBefore(born))
                .filter(process -> procFile(process, "environ").contains(id));
    }

    private static Instant startOf(ProcessHandle process) {
        return process.info().startInstant().orElse(Instant.EPOCH);
    }

    /** To Java a zombie is alive, and in a container nobody may ever reap it. */
    private static boolean isRunning(ProcessHandle process) {
        String stat = procFile(process, "stat");
        return process.isAlive() && !stat.startsWith(") Z", stat.lastIndexOf(')'));
    }

    /** Empty if the process has ended or is another user's, and on systems without this file. */
    private static String procFile(ProcessHandle process, String name) {
        try {
            return Files.readString(Path.of("/proc", String.valueOf(process.pid()), name), ISO_8859_1);
        } catch (IOException unreadable) {
            return "";
        }
    }
}
