package dev.ticketlock.client;

/**
 * The session's only timer. Requests merely bring it forward; when it rings, the session reviews them all and sets it
 * again. Most requests are answered long before that, and so cost no timer work.
 */
final class Alarm {
    /** Bounds the share of time spent on reviews when many requests fall due one after another. */
    private static final long SHORTEST_GAP = 5 * Durations.MILLISECOND;

    private long notBefore;
    private long at;

    void ringBy(long time) {
        if (time < at) {
            at = Math.max(time, notBefore);
        }
    }

    void ringSoon() {
        ringBy(0);
    }

    long at() {
        return at;
    }

    void reset(long now) {
        notBefore = now + SHORTEST_GAP;
        at = now + Durations.SECOND;
    }
}
