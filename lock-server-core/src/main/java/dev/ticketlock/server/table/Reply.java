package dev.ticketlock.server.table;

/**
 * The end of one request.
 *
 * @param token that of a grant; otherwise 0
 */
public record Reply(Outcome outcome, Command.Request request, long token) {
    /** How a request ended. */
    public enum Outcome {
        GRANTED,
        TIMED_OUT,
        BUSY,
        /** A waiting acquire was withdrawn. The client hears only the withdrawal's own reply. */
        CANCELLED,
        RELEASED,
        NOT_HELD,
        PROBED,
        WITHDRAWN
    }

    public static Reply of(Outcome outcome, Command.Request request) {
        return new Reply(outcome, request, 0);
    }
}
