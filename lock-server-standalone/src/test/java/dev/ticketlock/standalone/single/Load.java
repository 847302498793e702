package dev.ticketlock.standalone.single;

import static dev.ticketlock.standalone.OneNode.request;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.standalone.OneNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** Callers that contend for a few keys, and a check of every ticket that they get against the key's previous one. */
final class Load implements AutoCloseable {
    private static final int KEYS = 3;
    private static final int CALLERS = 2 * KEYS;

    private final LockClient client;
    private final ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
    private final Map<String, Ticket> latest = new HashMap<>();
    private final Map<String, Integer> grantsSinceAsked = new HashMap<>();
    private final Set<Long> tokens = new HashSet<>();
    private final List<String> violations = new ArrayList<>();
    private volatile long highestToken;

    Load(OneNode node) {
        client = node.client().build();
        for (int caller = 0; caller < CALLERS; caller++) {
            String key = "key" + caller % KEYS;
            callers.execute(() -> contend(key));
        }
    }

    /** Until each key has been granted 20 more times. */
    void awaitGrants() {
        synchronized (this) {
            grantsSinceAsked.clear();
        }
        await().atMost(Duration.ofSeconds(120))
                .pollInterval(Duration.ofMillis(10))
                .until(this::everyKeyIsBusy);
    }

    /** Takes a key that the callers want, and keeps it for its whole lease. */
    void holdContendedKey(int leaseSeconds) {
        acquire("key0", leaseSeconds);
    }

    synchronized List<String> violations() {
        System.out.println(tokens.size() + " grants checked");
        return List.copyOf(violations);
    }

    @Override
    public void close() {
        callers.shutdownNow();
        client.close();
    }

    private void contend(String key) {
        while (!callers.isShutdown()) {
            try (Ticket ticket = acquire(key, 1)) {
                LockSupport.parkNanos(ticket.token() % 3 * 500_000);
            } catch (LockException duringAnOutage) {
                LockSupport.parkNanos(5_000_000);
            }
        }
    }

    private Ticket acquire(String key, int leaseSeconds) {
        long seenBefore = highestToken;
        Ticket ticket = client.acquire(request(key, leaseSeconds));
        check(ticket, seenBefore);
        return ticket;
    }

    private synchronized void check(Ticket ticket, long seenBefore) {
        if (ticket.token() <= seenBefore || !tokens.add(ticket.token())) {
            violations.add("Token " + ticket.token() + " is repeated, or came after " + seenBefore);
        }
        highestToken = Math.max(highestToken, ticket.token());
        // A caller that was paused for its whole lease holds nothing, and must not hide the one that does.
        if (!ticket.remaining().isZero()) {
            Ticket previous = latest.put(ticket.key(), ticket);
            if (previous != null
                    && !previous.remaining().isZero()
                    && !ticket.remaining().isZero()) {
                violations.add("Overlap on " + ticket.key() + " of " + previous.token() + " and " + ticket.token());
            }
        }
        grantsSinceAsked.merge(ticket.key(), 1, Integer::sum);
    }

    private synchronized boolean everyKeyIsBusy() {
        return grantsSinceAsked.values().stream().filter(grants -> grants >= 20).count() == KEYS;
    }
}
