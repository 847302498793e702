package dev.ticketlock.verification.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** An endless series of rounds, each with every kind of fault once. The seed alone decides it. */
final class Schedule {
    /** Longer than the busy workers' leases, and than an election. */
    private static final Duration SHORTEST_FAULT = Duration.ofMillis(2_200);

    /** Takes a fault past the 5 s after which a client gives up on a silent connection. */
    private static final int MOST_EXTRA_MILLIS = 5_000;

    private final Random random;
    private int rounds;

    /** One fault, with the seed of its own choices. */
    record Step(FaultKind kind, Duration length, long seed) {}

    Schedule(long seed) {
        this.random = new Random(seed);
    }

    /** The first round's faults are as short as they can be, since that round is all of a short run. */
    List<Step> nextRound() {
        List<FaultKind> order = new ArrayList<>(List.of(FaultKind.values()));
        Collections.shuffle(order, random);
        int extraMillis = rounds++ == 0 ? 0 : MOST_EXTRA_MILLIS;
        return order.stream()
                .map(kind ->
                        new Step(kind, SHORTEST_FAULT.plusMillis(random.nextInt(extraMillis + 1)), random.nextLong()))
                .toList();
    }
}
