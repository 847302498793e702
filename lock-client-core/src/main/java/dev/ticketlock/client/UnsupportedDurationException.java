package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** A wait, lease or budget is negative or out of range. Nothing was sent. */
public class UnsupportedDurationException extends LockException {
    private static final long serialVersionUID = 1;

    public UnsupportedDurationException(String message) {
        super(message);
    }

    public UnsupportedDurationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
