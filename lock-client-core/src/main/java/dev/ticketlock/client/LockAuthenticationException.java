package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** The auth token or a certificate was refused. Nothing was sent. */
public class LockAuthenticationException extends LockException {
    private static final long serialVersionUID = 1;

    public LockAuthenticationException(String message) {
        super(message);
    }

    public LockAuthenticationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
