package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** The lease cannot cover the min work budget. Nothing was sent, or the grant was given back. */
public class InsufficientLeaseException extends LockException {
    private static final long serialVersionUID = 1;

    public InsufficientLeaseException(String message) {
        super(message);
    }

    public InsufficientLeaseException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
