package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** The lease ran out and the transaction was rolled back. The work is safe to repeat. */
public class LeaseExpiredException extends LockException {
    private static final long serialVersionUID = 1;

    public LeaseExpiredException(String message) {
        super(message);
    }

    public LeaseExpiredException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
