package dev.ticketlock.verification.faults;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.ticketlock.verification.faults.check.Evidence;
import dev.ticketlock.verification.faults.check.Verdict;
import dev.ticketlock.verification.faults.history.Event;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * The outcome of a fault run.
 *
 * @param troubles what kept the run from its end
 */
record Report(Duration played, List<Event> events, Verdict verdict, List<String> troubles, long largestDataBytes) {
    private static final int COUNTEREXAMPLES_SHOWN = 3;

    /** Empty if the run passed. */
    List<String> failures() {
        List<String> failures = new ArrayList<>(troubles);
        verdict.violations().forEach((property, counterexamples) -> {
            List<String> shown = counterexamples.subList(0, Math.min(COUNTEREXAMPLES_SHOWN, counterexamples.size()));
            failures.add(property + " was violated " + counterexamples.size() + " times:\n    "
                    + String.join("\n    ", shown));
        });
        for (Evidence kind : verdict.lacking()) {
            failures.add("Too little happened: " + verdict.count(kind) + " " + kind.description() + ", of at least "
                    + kind.minimum());
        }
        return failures;
    }

    void print(PrintStream out) {
        out.printf("%nIn %d s:%n", played.toSeconds());
        events.stream()
                .filter(Event.Fault.class::isInstance)
                .map(event -> ((Event.Fault) event).kind())
                .collect(groupingBy(kind -> kind, TreeMap::new, counting()))
                .forEach((kind, count) -> out.printf("%,10d  %s%n", count, kind));
        out.println();
        for (Evidence kind : Evidence.values()) {
            out.printf("%,10d  %s%n", verdict.count(kind), kind.description());
        }
        out.printf("%,10d  KiB in the largest data directory%n", largestDataBytes / 1_024);
        if (!verdict.recoveries().isEmpty()) {
            out.println("From healing to a new grant for every client: " + new Timings(verdict.recoveries()));
        }
    }
}
