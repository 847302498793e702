package dev.ticketlock.client;

import java.util.function.LongSupplier;

/**
 * The clock and the bounds of a client. Only tests change them.
 *
 * @param clock monotonic nanoseconds that start near zero, so that times can be compared directly
 * @param maxAcquires how many may be in progress
 * @param maxCompensations how many withdrawals and compensating releases may be pending
 */
record Tuning(LongSupplier clock, int maxAcquires, int maxCompensations, long firstOwner) {
    private static final long ORIGIN = System.nanoTime();

    static final Tuning STANDARD = new Tuning(() -> System.nanoTime() - ORIGIN, 65_536, 65_536, 1);

    long now() {
        return clock.getAsLong();
    }
}
