package dev.ticketlock.client;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A grant from a server. */
final class GrantedTicket implements Ticket {
    private static final AtomicReferenceFieldUpdater<GrantedTicket, Release> RELEASE =
            AtomicReferenceFieldUpdater.newUpdater(GrantedTicket.class, Release.class, "release");

    private final Acquire grant;
    private final Driver driver;
    private final Tuning tuning;
    private volatile @Nullable Release release;

    GrantedTicket(Acquire grant, Driver driver, Tuning tuning) {
        this.grant = grant;
        this.driver = driver;
        this.tuning = tuning;
    }

    @Override
    public String key() {
        return keys().get(0);
    }

    @Override
    public List<String> keys() {
        return grant.request.keys();
    }

    @Override
    public long token() {
        return grant.token;
    }

    @Override
    public Duration remaining() {
        long left = nanosLeft(tuning.now());
        return release == null ? Duration.ofNanos(left) : Duration.ZERO;
    }

    long nanosLeft(long now) {
        return Math.max(0, grant.notGrantedBefore + grant.request.certainLeaseNanos() - now);
    }

    @Override
    public ReleaseResult release() {
        Release mine = Release.explicit(grant, tuning.now(), Thread.currentThread(), null);
        if (!claim(mine)) {
            return followEarlierRelease().join();
        }
        driver.submitAndWait(mine);
        boolean interrupted = false;
        while (!mine.isSettled()) {
            interrupted |= Thread.interrupted();
            mine.park();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return mine.result();
    }

    @Override
    public CompletableFuture<ReleaseResult> releaseAsync() {
        CompletableFuture<ReleaseResult> future = new CompletableFuture<>();
        Release mine = Release.explicit(grant, tuning.now(), null, future);
        if (!claim(mine)) {
            return followEarlierRelease();
        }
        driver.submit(mine);
        return future;
    }

    @Override
    public void close() {
        if (release == null) {
            handOff(Release.explicit(grant, tuning.now(), null, null));
        }
    }

    /** Releases a ticket that no caller received. */
    void giveBack() {
        handOff(Release.compensating(grant, tuning.now()));
    }

    @Override
    public String toString() {
        return "Ticket[" + grant.request.describeKeys() + "]";
    }

    private void handOff(Release mine) {
        if (claim(mine)) {
            driver.submitAndForget(mine);
        }
    }

    private boolean claim(Release mine) {
        return RELEASE.compareAndSet(this, null, mine);
    }

    private CompletableFuture<ReleaseResult> followEarlierRelease() {
        return Objects.requireNonNull(release).follow();
    }
}
