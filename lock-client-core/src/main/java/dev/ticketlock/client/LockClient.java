package dev.ticketlock.client;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Takes locks from a server or a cluster. It is thread-safe, and an application needs only one. */
public interface LockClient extends AutoCloseable {
    static LockClientBuilder builder() {
        return new LockClientBuilder();
    }

    /**
     * Waits for the lock, at most for the request's {@code maxWait}, or for 5 s if that is zero.
     *
     * @return a ticket on which at least the request's min work budget remains
     * @throws LockException of the subtype that says what is known; the caller then holds nothing
     */
    Ticket acquire(LockRequest request);

    /**
     * Like {@link #acquire}, without blocking; every {@link LockException} arrives through the future.
     *
     * <p>Cancelling this future, or completing it yourself, withdraws the request. Cancelling a stage derived from it
     * does not. Callbacks run on the client's callback threads, where blocking never stalls the connection.
     */
    CompletableFuture<Ticket> acquireAsync(LockRequest request);

    /**
     * Waits until a server has accepted the connection.
     *
     * @throws LockUnavailableException if none has within the timeout
     * @throws LockAuthenticationException as soon as the token or a certificate is refused
     * @throws LockInterruptedException if the thread is interrupted
     */
    void awaitReady(Duration timeout);

    /** The state of the connection and the counts so far. It does no I/O. */
    ClientStatus status();

    /**
     * Fails the callers that still wait, gives pending releases the rest of their 5 s, and ends the client's threads.
     * Tickets that are still in use are left to expire. Closing twice is harmless.
     */
    @Override
    void close();
}
