package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** The work finished, but partly without the lock. It is not safe to repeat blindly. */
public class LeaseOverrunException extends LockException {
    private static final long serialVersionUID = 1;

    public LeaseOverrunException(String message) {
        super(message);
    }

    public LeaseOverrunException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
