package dev.ticketlock.standalone.raft;

import java.util.function.LongSupplier;

/**
 * The clock of one leader's term. It goes on from the last replicated reading at the pace of this process's monotonic
 * clock. The time between that reading and the start of the term is never counted, so an election can lengthen a lease
 * by its own duration, and can neither shorten nor renew one.
 */
final class LeaseClock {
    private final long term;
    private final LongSupplier nanoTime;
    private final long offsetNanos;

    /** @param replicatedNanos the table's reading after every entry of earlier terms has been applied */
    LeaseClock(long term, long replicatedNanos, LongSupplier nanoTime) {
        this.term = term;
        this.nanoTime = nanoTime;
        this.offsetNanos = replicatedNanos - nanoTime.getAsLong();
    }

    long term() {
        return term;
    }

    long nowNanos() {
        return nanoTime.getAsLong() + offsetNanos;
    }
}
