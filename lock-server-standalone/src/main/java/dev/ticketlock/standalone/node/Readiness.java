package dev.ticketlock.standalone.node;

/** Whether a node can do its job now, and why, in words for an operator. */
public record Readiness(boolean ready, String reason) {
    public static Readiness ready(String reason) {
        return new Readiness(true, reason);
    }

    public static Readiness notReady(String reason) {
        return new Readiness(false, reason);
    }
}
