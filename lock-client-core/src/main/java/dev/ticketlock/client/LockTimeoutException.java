package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** The lock was certainly not granted in time: a key was taken or reserved. */
public class LockTimeoutException extends LockException {
    private static final long serialVersionUID = 1;

    public LockTimeoutException(String message) {
        super(message);
    }

    public LockTimeoutException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
