package dev.ticketlock.client;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A granted lock. It is not tied to a thread: any thread may release it. Only the first release is sent, and later
 * ones report its result.
 */
public interface Ticket extends AutoCloseable {
    /** The first of {@link #keys()}. */
    String key();

    /** The keys, without repeats and sorted by their UTF-8 bytes. */
    List<String> keys();

    /** The fencing token. A later grant of any of these keys has a higher one. */
    long token();

    /** How long the lock is certain to be held. It never overstates, and is zero once a release was asked for. */
    Duration remaining();

    /**
     * Releases the lock and waits up to 5 s for the answer. It does not throw, and an interrupt does not end the
     * wait; the interrupt flag is kept.
     */
    ReleaseResult release();

    /** Releases the lock. The future completes within 5 s, never exceptionally. Cancelling it changes nothing. */
    CompletableFuture<ReleaseResult> releaseAsync();

    /** Hands the release to the connection and returns without waiting for the answer. */
    @Override
    void close();
}
