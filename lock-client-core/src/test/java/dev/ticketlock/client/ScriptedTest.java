package dev.ticketlock.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.assertj.core.api.AbstractThrowableAssert;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;

/** A client on a manual clock, against a scripted server. */
abstract class ScriptedTest {
    static final Duration PATIENCE = Duration.ofSeconds(ScriptedServer.PATIENCE_SECONDS);
    static final String SECRET = "a-secret-of-more-than-16-bytes";

    final ScriptedServer server = new ScriptedServer();
    final ManualClock clock = new ManualClock();
    final LockClientBuilder builder = LockClient.builder().addresses(server.address());
    Tuning tuning = new Tuning(clock, 1000, 1000, 1);
    NioLockClient client;

    @AfterEach
    void stop() {
        server.close();
        if (client != null) {
            Future<?> closed = closeOnThread();
            // Pending releases keep it open until their time is up.
            until(() -> {
                clock.nanos.addAndGet(Durations.SECOND);
                client.driver.alert();
                return closed.isDone();
            });
        }
    }

    CompletableFuture<Void> closeOnThread() {
        return onThread(() -> {
            client.close();
            return null;
        });
    }

    void start() {
        client = builder.build(tuning);
    }

    Peer connect() {
        start();
        Peer peer = server.next();
        client.awaitReady(PATIENCE);
        return peer;
    }

    static LockRequest request(String key) {
        return LockRequest.of(key, Duration.ZERO);
    }

    static LockRequest request(String key, int waitSeconds) {
        return request(key).withMaxWait(Duration.ofSeconds(waitSeconds));
    }

    Ticket granted(Peer peer, String key, long token) {
        CompletableFuture<Ticket> ticket = client.acquireAsync(request(key));
        peer.grant(peer.expect('A'), token);
        return resultOf(ticket);
    }

    /** Shows that the connection works, and that nothing else was sent on it before. */
    void assertQuietAndOpen(Peer peer) {
        CompletableFuture<Ticket> marker = client.acquireAsync(request("marker"));
        Peer.Request acquire = peer.expect('A');
        assertThat(acquire.key()).hasToString("marker");
        peer.timeOut(acquire);
        assertFails(marker, LockTimeoutException.class);
    }

    /** Moves the clock between two of the client's turns. */
    void advance(long millis) {
        letClientWork();
        clock.nanos.addAndGet(millis * Durations.MILLISECOND);
        letClientWork();
    }

    /** Stops the client at the start of a turn, after it has looked at its sockets, and lets time pass. */
    void pauseClient(long millis, Runnable meanwhile) {
        letClientWork();
        clock.pause.lock();
        try {
            client.driver.alert();
            until(clock.pause::hasQueuedThreads);
            meanwhile.run();
            clock.nanos.addAndGet(millis * Durations.MILLISECOND);
        } finally {
            clock.pause.unlock();
        }
    }

    /** Waits for a few turns, each of which reads the clock. */
    void letClientWork() {
        long enough = clock.reads.get() + 8;
        until(() -> {
            client.driver.alert();
            return clock.reads.get() >= enough;
        });
    }

    static void until(BooleanSupplier condition) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .until(condition::getAsBoolean);
    }

    static <T> CompletableFuture<T> onThread(Supplier<T> action) {
        return CompletableFuture.supplyAsync(action, task -> new Thread(task).start());
    }

    static <T> T resultOf(CompletableFuture<T> future) {
        return future.copy().orTimeout(PATIENCE.toSeconds(), SECONDS).join();
    }

    /** Allows for a result that is on its way to the callback thread. */
    static void assertPending(CompletableFuture<?> future) {
        assertThat(catchThrowable(() -> future.get(50, MILLISECONDS))).isInstanceOf(TimeoutException.class);
    }

    static AbstractThrowableAssert<?, ?> assertFails(CompletableFuture<?> future, Class<? extends LockException> type) {
        return assertThat(catchThrowable(() -> resultOf(future))).cause().isExactlyInstanceOf(type);
    }
}
