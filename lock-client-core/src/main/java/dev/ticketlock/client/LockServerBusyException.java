package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** The server refused the request for load, or the client's own queue is full. Nothing was granted. */
public class LockServerBusyException extends LockException {
    private static final long serialVersionUID = 1;

    public LockServerBusyException(String message) {
        super(message);
    }

    public LockServerBusyException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
