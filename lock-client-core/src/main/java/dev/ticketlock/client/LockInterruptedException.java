package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** The caller was interrupted and holds nothing. Its interrupt flag stays set. */
public class LockInterruptedException extends LockException {
    private static final long serialVersionUID = 1;

    public LockInterruptedException(String message) {
        super(message);
    }

    public LockInterruptedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
