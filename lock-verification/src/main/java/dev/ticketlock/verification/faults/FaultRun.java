package dev.ticketlock.verification.faults;

import dev.ticketlock.verification.faults.check.Checker;
import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.faults.history.HistoryFile;
import dev.ticketlock.verification.process.Node;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Plays a schedule against a testbed, and judges the history. */
final class FaultRun {
    private static final String CONTROLLER = "controller";

    private final Path directory;
    private final long seed;
    private final List<String> troubles = new ArrayList<>();
    private Duration played = Duration.ZERO;
    private long largestDataBytes;

    FaultRun(Path directory, long seed) {
        this.directory = directory;
        this.seed = seed;
    }

    /** Plays one whole round, and goes on until the duration is over. */
    Report play(int nodes, Duration duration) throws IOException {
        try (HistoryFile history = new HistoryFile(directory, CONTROLLER);
                Testbed testbed = new Testbed(directory, nodes, seed, history)) {
            // What happened before a failure may explain it, so the history is checked all the same.
            try {
                injectFaults(testbed, duration, history);
            } catch (RuntimeException failure) {
                troubles.add("The schedule stopped: " + failure);
            }
            try {
                testbed.stopLoad();
            } catch (RuntimeException failure) {
                troubles.add("A client failed: " + failure);
            }
        }
        List<String> processes =
                Stream.concat(Stream.of(CONTROLLER), Testbed.CLIENTS.stream()).toList();
        List<Event> events = HistoryFile.read(directory, processes);
        return new Report(played, events, Checker.check(events), troubles, largestDataBytes);
    }

    private void injectFaults(Testbed testbed, Duration duration, Consumer<Event> history) {
        testbed.awaitHealth(System.nanoTime());
        Schedule schedule = new Schedule(seed);
        schedule.nextRound().forEach(step -> inject(step, testbed, history));
        while (played.compareTo(duration) < 0) {
            for (Schedule.Step step : schedule.nextRound()) {
                if (played.compareTo(duration) < 0) {
                    inject(step, testbed, history);
                }
            }
        }
    }

    @SuppressWarnings("JavaTimeDefaultTimeZone") // As in the servers' logs.
    private void inject(Schedule.Step step, Testbed testbed, Consumer<Event> history) {
        String kind = step.kind().label();
        System.out.printf("%tT.%<tL  %-30s", LocalTime.now(), kind);
        long start = System.nanoTime();
        Injection injection = new Injection(testbed, step);
        long began = System.nanoTime();
        String detail = step.kind().inject(injection);
        long healed = System.nanoTime();
        history.accept(new Event.Fault(kind, detail, began, healed));
        testbed.awaitHealth(healed);
        System.out.printf(
                "%-32s lasted %.1f s, healthy %.1f s later%n",
                detail, (healed - began) / 1e9, (System.nanoTime() - healed) / 1e9);
        for (Node node : testbed.cluster().nodes()) {
            largestDataBytes =
                    Math.max(largestDataBytes, size(node.dataDirectory().toFile()));
        }
        played = played.plusNanos(System.nanoTime() - start);
    }

    /** Unlike {@code Files.walk}, this takes a file that is purged meanwhile as empty. */
    private static long size(File file) {
        File[] children = Objects.requireNonNullElse(file.listFiles(), new File[0]);
        return file.length() + Stream.of(children).mapToLong(FaultRun::size).sum();
    }
}
