package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** A lock could not be taken or kept. The subtype says what is known about the outcome. */
public class LockException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LockException(String message) {
        super(message);
    }

    public LockException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
