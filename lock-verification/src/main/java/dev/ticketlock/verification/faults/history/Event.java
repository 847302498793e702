package dev.ticketlock.verification.faults.history;

import dev.ticketlock.client.ReleaseResult;
import java.util.List;
import java.util.Map;

/**
 * One observation. Times are {@link System#nanoTime}, which on Linux is one clock for all processes. A call's {@code
 * called} is read before it and its {@code returned} after it, so it took effect between the two.
 */
public sealed interface Event {
    /** What is known of an acquire. */
    enum Outcome {
        GRANTED,
        /** A {@code T} frame. */
        TIMED_OUT,
        /** A {@code B} frame. */
        BUSY,
        /** The library gave up or was cancelled, and has given back any grant. The server need not have refused. */
        NOT_GRANTED,
        /** It may have been granted. */
        UNKNOWN
    }

    /**
     * One acquire.
     *
     * @param connection the server's id of the connection, or {@link #LIBRARY}
     * @param token 0 unless granted
     * @param validUntil when the ticket's {@code remaining()} ends; 0 unless granted
     */
    record Acquire(
            String client,
            long connection,
            List<String> keys,
            int leaseSeconds,
            long called,
            long returned,
            Outcome outcome,
            long token,
            long validUntil)
            implements Event {
        /** The call went through the client library, which does not show its connection. */
        public static final long LIBRARY = 0;
    }

    /**
     * One release.
     *
     * @param sentOnce false if the library may have repeated it, so that {@code NOT_HELD} can follow its own success
     */
    record Release(
            String client, long token, String key, long called, long returned, ReleaseResult result, boolean sentOnce)
            implements Event {}

    /**
     * One write to a key's two counters, in the order in which the store took it.
     *
     * @param accepted whether the guarded counter took the write; the control takes all
     */
    record Increment(String key, long token, boolean accepted, long guardedValue, long controlValue) implements Event {}

    /** A fault, from before its injection until after it was undone. */
    record Fault(String kind, String detail, long began, long healed) implements Event {}

    /** The digests of the lock table, by node, of the nodes that were seen at one index of the log. */
    record Replicas(long index, Map<String, String> digests) implements Event {}
}
