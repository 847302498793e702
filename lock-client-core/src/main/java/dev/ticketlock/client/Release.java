package dev.ticketlock.client;

import static dev.ticketlock.client.Durations.SECOND;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one release of a grant, with all its retries. */
final class Release extends Call {
    static final long TIME_ALLOWED = 5 * SECOND;

    private static final Logger log = LoggerFactory.getLogger(LockClient.class);

    private static final AtomicReferenceFieldUpdater<Release, Echo> ECHO =
            AtomicReferenceFieldUpdater.newUpdater(Release.class, Echo.class, "echo");

    /** Repeats the result to those who released the same ticket again. */
    private static final class Echo extends CompletableFuture<ReleaseResult> {}

    final long token;

    /** Whether it gives back a grant that no caller received. */
    final boolean compensating;

    /** Whether to log that it went unconfirmed. */
    boolean warn;

    private final @Nullable CompletableFuture<ReleaseResult> future;
    private volatile @Nullable Echo echo;
    private volatile @Nullable ReleaseResult result;

    private Release(
            Acquire grant,
            long now,
            @Nullable Thread waiter,
            @Nullable CompletableFuture<ReleaseResult> future,
            boolean compensating) {
        super(grant.request, now, waiter);
        this.token = grant.token;
        this.future = future;
        this.compensating = compensating;
    }

    static Release explicit(
            Acquire grant, long now, @Nullable Thread waiter, @Nullable CompletableFuture<ReleaseResult> future) {
        return new Release(grant, now, waiter, future, false);
    }

    static Release compensating(Acquire grant, long now) {
        return new Release(grant, now, null, null, true);
    }

    long deadline() {
        return startedAt + TIME_ALLOWED;
    }

    void settle(ReleaseResult outcome) {
        result = outcome;
    }

    ReleaseResult result() {
        return Objects.requireNonNull(result);
    }

    /** Another future of the same result. */
    CompletableFuture<ReleaseResult> follow() {
        ECHO.compareAndSet(this, null, new Echo());
        ReleaseResult known = result;
        return known != null
                ? CompletableFuture.completedFuture(known)
                : Objects.requireNonNull(echo).copy();
    }

    @Override
    boolean isSettled() {
        return result != null;
    }

    @Override
    boolean hasCallbacks() {
        return future != null || echo != null || warn;
    }

    @Override
    void runCallbacks() {
        if (warn) {
            log.warn(
                    "The release of {} was not confirmed: no server answered in time, or the client was closed. It"
                            + " may stay taken until its lease of {} s ends. Further cases in the next {} are only counted",
                    request.describeKeys(),
                    request.leaseSeconds(),
                    Durations.describe(Releases.WARNING_INTERVAL));
        }
        // The echo goes first, as a callback of the other future may wait for it.
        Echo followers = echo;
        if (followers != null) {
            followers.complete(result());
        }
        if (future != null) {
            future.complete(result());
        }
    }
}
