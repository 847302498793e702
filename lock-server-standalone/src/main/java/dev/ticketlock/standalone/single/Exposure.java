package dev.ticketlock.standalone.single;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.protocol.Protocol;
import java.time.Duration;
import java.util.Arrays;

/**
 * An upper bound on the tokens and leases that are out, worked out from the acquires alone: each draws at most one
 * token, before its wait is over. So it costs a request two array operations, and never visits the table.
 */
final class Exposure {
    private static final int NONE = -1;

    /** For each lease in seconds: the longest wait that came with it since the last {@link #stamp}. */
    private final int[] unstampedWait = new int[Protocol.MAX_LEASE_SECONDS + 1];

    /** For each lease in seconds: when every stamped one is over. */
    private final long[] overAt = new long[Protocol.MAX_LEASE_SECONDS + 1];

    private final long inheritedOverAt;
    private long highestToken;

    /** Starts with what an earlier process left: held locks or quiet time. Times count from that start, in nanos. */
    Exposure(long lastToken, Duration inherited) {
        this.highestToken = lastToken;
        this.inheritedOverAt = inherited.toNanos();
        Arrays.fill(unstampedWait, NONE);
    }

    static int secondsRoundedUp(Duration time) {
        return (int) time.plusSeconds(1).minusNanos(1).toSeconds();
    }

    void add(int waitSeconds, int leaseSeconds) {
        unstampedWait[leaseSeconds] = Math.max(unstampedWait[leaseSeconds], waitSeconds);
        if (highestToken < Long.MAX_VALUE) {
            highestToken++;
        }
    }

    long highestToken() {
        return highestToken;
    }

    /** Dates the acquires added so far. The table must already have applied them. */
    void stamp(long now) {
        for (int lease = 1; lease < overAt.length; lease++) {
            if (unstampedWait[lease] != NONE) {
                overAt[lease] = Math.max(overAt[lease], now + SECONDS.toNanos(unstampedWait[lease] + lease));
                unstampedWait[lease] = NONE;
            }
        }
    }

    /** A lease counts in full until it is over, so that steady traffic never changes the answer. */
    int longestLeaseSeconds(long now) {
        int lease = Protocol.MAX_LEASE_SECONDS;
        while (lease > 0 && unstampedWait[lease] == NONE && overAt[lease] <= now) {
            lease--;
        }
        return Math.max(lease, secondsRoundedUp(Duration.ofNanos(inheritedOverAt - now)));
    }
}
