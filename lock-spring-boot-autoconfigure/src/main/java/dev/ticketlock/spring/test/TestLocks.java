package dev.ticketlock.spring.test;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.server.HeldLock;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.LockTemplate;
import dev.ticketlock.spring.internal.BoundScopes;
import dev.ticketlock.spring.internal.DefaultLockTemplate;
import dev.ticketlock.spring.internal.LockDefaults;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.RunningWork;
import dev.ticketlock.spring.internal.ThreadBoundCall;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * A real lock server for a test, with the means to get in a lock's way. It is a bean under {@link
 * AutoConfigureTicketLock}; a plain unit test calls {@link #start}. Keys are spelled as in the application, with their
 * name and without {@code ticketlock.key-prefix}. It is thread-safe.
 */
public final class TestLocks implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final Duration LONGEST_LEASE = Duration.ofSeconds(Protocol.MAX_LEASE_SECONDS);

    private final LockServer server = LockServer.builder().host(HOST).port(0).start();
    private final LeaseEndingClient client = new LeaseEndingClient(
            LockClient.builder().addresses(HOST + ":" + server.port()).build());
    private final LockEngine engine;
    private final DefaultLockTemplate template;

    TestLocks(String keyPrefix) {
        engine = new LockEngine(
                client, LockDefaults.STANDARD.withKeyPrefix(keyPrefix), List.of(), List.of(), new RunningWork());
        template = new DefaultLockTemplate(engine);
    }

    /** Starts a server on a free loopback port. Close it after the test. */
    public static TestLocks start() {
        return new TestLocks("");
    }

    /** A template with the standard settings, for code under test that Spring did not make. It cannot fence. */
    public LockTemplate template() {
        return template;
    }

    public LockClient client() {
        return client;
    }

    /** Holds the key as another instance would, until the ticket is closed. It waits up to 5 s for the key. */
    public Ticket hold(String key) {
        return client.acquire(
                LockRequest.of(engine.keys("", key), Duration.ZERO).withLease(LONGEST_LEASE));
    }

    /** Whether anyone holds the key, after the releases that were handed off so far. */
    public boolean isHeld(String key) {
        return find(key).isPresent();
    }

    /**
     * Ends the lease on the key now, for the server and for its holder, as if the holder had been too slow.
     *
     * @throws IllegalStateException if the key is not held
     */
    public void endLease(String key) {
        HeldLock lock = find(key)
                .orElseThrow(() -> new IllegalStateException("The key '" + Printable.of(key) + "' is not held"));
        client.endLease(lock.token());
        server.endLease(lock.key());
    }

    /** Locks the key for this thread, so that {@code CurrentLock} works in a method that is called without a proxy. */
    @SuppressWarnings("FutureReturnValueIgnored") // a test may have ended the lease on purpose
    public Binding bind(String key) {
        ThreadBoundCall call = Objects.requireNonNull(
                template.enter(List.of(key), LockOptions.defaults().withLease(LONGEST_LEASE), false));
        BoundScopes.bind(call.scope());
        return () -> {
            BoundScopes.unbind(call.scope());
            call.scope().close(null);
        };
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }

    private Optional<HeldLock> find(String key) {
        // The server answers in order, so this round trip comes after every earlier release.
        hold(UUID.randomUUID().toString()).release();
        String wireKey = engine.keys("", key).get(0);
        return server.heldLocks(wireKey, Integer.MAX_VALUE).stream()
                .filter(lock -> lock.key().equals(wireKey))
                .findFirst();
    }

    /** A lock that is bound to a thread. Close it on that thread. */
    public interface Binding extends AutoCloseable {
        @Override
        void close();
    }
}
