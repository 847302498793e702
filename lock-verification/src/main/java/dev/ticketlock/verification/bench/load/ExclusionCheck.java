package dev.ticketlock.verification.bench.load;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Notices two callers inside one key's section, for one atomic swap a cycle.
 *
 * <p>Empty sections would hardly ever overlap, and on a single callback thread never, however broken the lock. So now
 * and then one holder is asked to linger.
 */
final class ExclusionCheck {
    static final Duration LINGER = Duration.ofNanos(200_000);

    /** Each key's flag has a cache line to itself. */
    private static final int STRIDE = 16;

    private final AtomicIntegerArray occupied;
    private final AtomicBoolean lingerWanted = new AtomicBoolean();

    ExclusionCheck(int keys) {
        occupied = new AtomicIntegerArray(keys * STRIDE);
    }

    /** Returns false if somebody is already inside. */
    boolean enter(int key) {
        return occupied.getAndSet(key * STRIDE, 1) == 0;
    }

    void leave(int key) {
        occupied.setRelease(key * STRIDE, 0);
    }

    void askOneToLinger() {
        lingerWanted.set(true);
    }

    boolean shouldLinger() {
        return lingerWanted.get() && lingerWanted.getAndSet(false);
    }
}
