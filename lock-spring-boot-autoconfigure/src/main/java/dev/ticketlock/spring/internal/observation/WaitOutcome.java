package dev.ticketlock.spring.internal.observation;

import dev.ticketlock.client.InsufficientLeaseException;
import dev.ticketlock.client.LockAuthenticationException;
import dev.ticketlock.client.LockIndeterminateException;
import dev.ticketlock.client.LockInterruptedException;
import dev.ticketlock.client.LockServerBusyException;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.LockUnavailableException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** How a wait for a lock ended. */
enum WaitOutcome {
    ACQUIRED,
    SKIPPED,
    TIMEOUT,
    BUSY,
    UNAVAILABLE,
    UNAUTHENTICATED,
    INDETERMINATE,
    INSUFFICIENT_LEASE,
    CANCELLED,
    ERROR;

    private static final Map<Class<?>, WaitOutcome> BY_FAILURE = Map.of(
            LockTimeoutException.class, TIMEOUT,
            LockServerBusyException.class, BUSY,
            LockUnavailableException.class, UNAVAILABLE,
            LockAuthenticationException.class, UNAUTHENTICATED,
            LockIndeterminateException.class, INDETERMINATE,
            InsufficientLeaseException.class, INSUFFICIENT_LEASE,
            LockInterruptedException.class, CANCELLED,
            CancellationException.class, CANCELLED);

    private final String tag = name().toLowerCase(Locale.ROOT);

    static WaitOutcome of(Throwable failure, boolean skipped) {
        return skipped ? SKIPPED : BY_FAILURE.getOrDefault(failure.getClass(), ERROR);
    }

    String tag() {
        return tag;
    }
}
