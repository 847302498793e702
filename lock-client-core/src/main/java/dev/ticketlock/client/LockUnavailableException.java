package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** The request was certainly never sent. The cause, if any, is the last connection failure. */
public class LockUnavailableException extends LockException {
    private static final long serialVersionUID = 1;

    public LockUnavailableException(String message) {
        super(message);
    }

    public LockUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
