package dev.ticketlock.client;

import static dev.ticketlock.client.Durations.MILLISECOND;
import static dev.ticketlock.client.Durations.SECOND;

/**
 * One connection's probes. They show that it is alive, and they date grants: the server answers in order, so a grant
 * that follows a probe's echo began after that probe was sent. A probe's id is the time of its sending.
 */
final class Heartbeat {
    static final long LONGEST_SILENCE = 5 * SECOND;

    private static final long LONGEST_INTERVAL = SECOND;
    private static final long SHORTEST_INTERVAL = 10 * MILLISECOND;

    private long lastSentAt;
    private long lastEchoed;
    private long silence;

    Heartbeat(long now) {
        lastSentAt = now;
        lastEchoed = now;
    }

    long dueAt() {
        return lastSentAt + LONGEST_INTERVAL;
    }

    /** When this waiter needs a probe, so that waiting costs it at most a third of what its lease can spare. */
    long dueAt(Acquire waiter) {
        long interval = Math.max(SHORTEST_INTERVAL, Math.min(waiter.request.slackNanos() / 3, LONGEST_INTERVAL));
        return Math.max(lastSentAt, waiter.notGrantedBefore) + interval;
    }

    void sent(long now) {
        // A longer gap was this process's own pause, which says nothing about the server.
        silence += Math.min(now - lastSentAt, LONGEST_INTERVAL);
        lastSentAt = now;
    }

    void heard() {
        silence = 0;
    }

    void echoed(long id) {
        if (id > lastEchoed && id <= lastSentAt) {
            lastEchoed = id;
        }
    }

    /** A moment before every grant that is read from now on. */
    long evidence() {
        return lastEchoed;
    }

    boolean isDead() {
        return silence >= LONGEST_SILENCE;
    }
}
