package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** A key breaks the key rule, or a set has no keys or too many. Nothing was sent. */
public class InvalidLockKeyException extends LockException {
    private static final long serialVersionUID = 1;

    public InvalidLockKeyException(String message) {
        super(message);
    }

    public InvalidLockKeyException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
