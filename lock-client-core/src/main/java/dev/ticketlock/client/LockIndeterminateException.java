package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** The lock may have been granted. The caller holds nothing, and the key may stay taken until the lease ends. */
public class LockIndeterminateException extends LockException {
    private static final long serialVersionUID = 1;

    public LockIndeterminateException(String message) {
        super(message);
    }

    public LockIndeterminateException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
