package dev.ticketlock.verification.faults.check;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the checker found in a history. */
public final class Verdict {
    private final Map<Property, List<String>> violations = new EnumMap<>(Property.class);
    private final Map<Evidence, Long> evidence = new EnumMap<>(Evidence.class);
    private final List<Duration> recoveries = new ArrayList<>();

    Verdict() {}

    /** The broken properties, each with its counterexamples. */
    public Map<Property, List<String>> violations() {
        return violations;
    }

    public long count(Evidence kind) {
        return evidence.getOrDefault(kind, 0L);
    }

    /** What happened too seldom for the history to mean anything. */
    public List<Evidence> lacking() {
        return Stream.of(Evidence.values())
                .filter(kind -> count(kind) < kind.minimum())
                .toList();
    }

    /** For each fault, the time from its healing until every client had a new grant. */
    public List<Duration> recoveries() {
        return recoveries;
    }

    void violated(Property property, String counterexample) {
        violations.computeIfAbsent(property, unused -> new ArrayList<>()).add(counterexample);
    }

    void saw(Evidence kind) {
        saw(kind, 1);
    }

    void saw(Evidence kind, long times) {
        evidence.merge(kind, times, Long::sum);
    }

    void recovered(Duration time) {
        recoveries.add(time);
    }
}
