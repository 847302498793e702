package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** Words the failures of one acquire. It runs on the caller's side, so the stack traces are the caller's. */
final class AcquireFailures {
    private static final String MAY_BE_TAKEN =
            ". You hold nothing. The request is being withdrawn; failing that, the key may stay taken until its lease ends";

    private final Acquire acquire;
    private final String summary;

    AcquireFailures(Acquire acquire, long now, String currentServer) {
        this.acquire = acquire;
        Connection carrier = acquire.carrier;
        this.summary = "No lock on " + acquire.request.describeKeys() + " from "
                + (carrier == null ? currentServer : carrier.server()) + " after "
                + Durations.describe(now - acquire.startedAt) + ": ";
    }

    LockException ofOutcome() {
        Throwable cause = acquire.cause;
        return switch (acquire.outcome()) {
            case TIMED_OUT ->
                new LockTimeoutException(summary + "it is held or reserved by another caller. Try again later, or raise"
                        + " maxWait (now " + acquire.request.waitSeconds() + " s)");
            case BUSY ->
                new LockServerBusyException(summary + "the server is at one of its limits, or cannot grant safely yet."
                        + " Try again later, and see the server's log and metrics");
            case NEVER_SENT ->
                new LockUnavailableException(summary + "the request was never sent. " + whyNotConnected(cause), cause);
            case REFUSED -> new LockAuthenticationException(summary + reason(cause), cause);
            case OWNERS_USED_UP ->
                new LockUnavailableException(summary + "this client has used up its request numbers. Build a new one");
            case CLOSED_BEFORE_SENDING ->
                new LockUnavailableException(summary + "the client is closed. Close it only after its last use");
            case CLOSED_AFTER_SENDING ->
                new LockIndeterminateException(summary + "the client was closed during the wait" + MAY_BE_TAKEN);
            case CONNECTION_LOST ->
                new LockIndeterminateException(
                        summary + "the connection ended before the answer (" + reason(cause) + ")" + MAY_BE_TAKEN,
                        cause);
            case ABANDONED ->
                new LockInterruptedException(summary + "the thread was interrupted. The request is withdrawn");
            case PENDING, GRANTED -> throw new IllegalStateException("The acquire has not failed");
        };
    }

    LockException queueFull(int limit) {
        return new LockServerBusyException(
                summary + "this client already has " + limit + " acquires in progress. Start fewer at once");
    }

    LockException grantNoticedLate() {
        return new LockIndeterminateException(summary + "the grant was noticed only after the deadline, and is being"
                + " given back. Look for long pauses in this process, or raise maxWait");
    }

    LockException tooLittleLeft(long nanosLeft) {
        return new InsufficientLeaseException(summary + "the grant came with " + Durations.describe(nanosLeft)
                + " left, less than the min work budget of " + Durations.describe(acquire.request.minWorkBudget())
                + ", and is being given back. Raise the lease (now " + acquire.request.leaseSeconds()
                + " s), or lower the budget");
    }

    static String whyNotConnected(@Nullable Throwable lastFailure) {
        return (lastFailure == null ? "No server was ready for it in time" : "Last failure: " + reason(lastFailure))
                + ". Check that the server runs at that address, and that both sides use TLS or neither does";
    }

    private static String reason(@Nullable Throwable cause) {
        return cause == null || cause.getMessage() == null ? String.valueOf(cause) : cause.getMessage();
    }
}
