package dev.ticketlock.client;

import static dev.ticketlock.client.Durations.MILLISECOND;
import static dev.ticketlock.client.Durations.SECOND;

import dev.ticketlock.client.Dial.Moved;
import dev.ticketlock.client.Dial.Opened;
import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.protocol.Protocol;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a server whenever the session wants a connection. It has a thread of its own because name lookups, the user's
 * suppliers and logging can all block.
 */
final class Connector {
    private static final Logger log = LoggerFactory.getLogger(LockClient.class);

    private static final long FIRST_PAUSE = 20 * MILLISECOND;
    private static final long LONGEST_PAUSE = 500 * MILLISECOND;
    private static final long LONGEST_ATTEMPT = Protocol.PROGRESS_TIMEOUT_SECONDS * SECOND;

    /** A connection that ends sooner does not reset the back-off. */
    private static final long STABLE_AFTER = SECOND;

    private final ClientSettings settings;
    private final Health health;
    private final Thread thread;
    private final AtomicReference<@Nullable Opened> ready = new AtomicReference<>();
    private volatile @Nullable String wantedBecause = "";
    private volatile boolean closed;
    private Runnable onNews = () -> {};

    private int nextAddress;
    private long pause;
    private long attemptTime;
    private @Nullable LockAuthenticationException refusal;
    private int refusals;
    private String lastWarning = "";

    Connector(ClientSettings settings, Health health, Threads threads) {
        this.settings = settings;
        this.health = health;
        this.thread = threads.newThread("connect", this::run);
    }

    /** The listener is told when a connection is ready, or a round of attempts has failed. */
    void start(Runnable listener) {
        onNews = listener;
        thread.start();
    }

    void want(String reason) {
        wantedBecause = reason;
        LockSupport.unpark(thread);
    }

    void stopWanting() {
        wantedBecause = null;
    }

    /** The new connection, if there is one. */
    @Nullable
    Opened take() {
        if (ready.get() == null) {
            return null;
        }
        stopWanting();
        return ready.getAndSet(null);
    }

    void close() {
        closed = true;
        thread.interrupt();
        // A name lookup or a supplier may ignore the interrupt; the thread then ends when that returns.
        Threads.join(thread, SECOND);
    }

    private void run() {
        long connectedAt = System.nanoTime();
        while (!closed) {
            String reason = ready.get() == null ? wantedBecause : null;
            if (reason == null) {
                LockSupport.park(this);
                Thread.interrupted();
                continue;
            }
            if (!reason.isEmpty()) {
                log.warn("Looking for a lock server, because {}", reason);
            }
            pause = System.nanoTime() - connectedAt > STABLE_AFTER ? 0 : pause;
            search(!reason.isEmpty());
            connectedAt = System.nanoTime();
        }
        Opened unused = ready.getAndSet(null);
        if (unused != null) {
            unused.transport().close();
        }
    }

    private void search(boolean again) {
        attemptTime = SECOND;
        lastWarning = "";
        if (again) {
            backOff();
        }
        while (!closed && wantedBecause != null) {
            Opened opened = tryEveryAddress();
            if (opened != null) {
                log.info("Connected to the lock server {}", opened.server());
                ready.set(opened);
                onNews.run();
                return;
            }
            health.roundFailed(refusal);
            onNews.run();
            warnOnce();
            attemptTime = Math.min(2 * attemptTime, LONGEST_ATTEMPT);
            backOff();
        }
    }

    /** Starts after the server that was used last, which has just failed or fallen silent. */
    private @Nullable Opened tryEveryAddress() {
        List<Address> addresses = settings.addresses();
        refusal = null;
        boolean electing = false;
        for (int i = 0; i < addresses.size() && !closed; i++) {
            Dial.Result result = attempt(addresses.get(nextAddress));
            nextAddress = (nextAddress + 1) % addresses.size();
            if (result instanceof Moved moved) {
                int earlier = refusals;
                result = moved.leader() == null ? null : attempt(moved.leader());
                electing |= refusals == earlier;
            }
            if (result instanceof Opened opened) {
                int index = addresses.indexOf(opened.server());
                nextAddress = index < 0 ? nextAddress : (index + 1) % addresses.size();
                return opened;
            }
        }
        // A node that accepts us is waiting for a leader, so another's refusal need not be the last word.
        refusal = electing ? null : refusal;
        return null;
    }

    private Dial.@Nullable Result attempt(Address server) {
        health.trying(server);
        try {
            Dial.Result result = dialEveryHost(server);
            if (result instanceof Moved) {
                health.failed(new IOException(server + " is not the cluster's leader"));
            }
            return result;
        } catch (LockAuthenticationException e) {
            refusal = e;
            refusals++;
            health.failed(e);
        } catch (IOException | RuntimeException | Error e) {
            if (!closed) {
                health.failed(new IOException("cannot connect to " + server + ": " + Printable.of(e), e));
            }
        }
        return null;
    }

    /** A name may stand for several hosts, as {@code localhost} and a Kubernetes headless service do. */
    private Dial.Result dialEveryHost(Address server) throws IOException {
        InetAddress[] hosts = InetAddress.getAllByName(server.host());
        // With somewhere else to go, a frozen server must not use up the callers' whole wait.
        long time = hosts.length > 1 || settings.addresses().size() > 1 ? attemptTime : LONGEST_ATTEMPT;
        for (int i = 0; i < hosts.length - 1; i++) {
            try {
                return new Dial(server, settings, time).to(hosts[i]);
            } catch (IOException e) {
                log.debug("Cannot connect to {} at {}", server, hosts[i], e);
            }
        }
        return new Dial(server, settings, time).to(hosts[hosts.length - 1]);
    }

    private void warnOnce() {
        Throwable failure = health.lastFailure();
        String kind = refusal == null ? "unreachable" : "refused";
        if (failure != null && !closed && !kind.equals(lastWarning)) {
            lastWarning = kind;
            log.warn("No lock server yet, still trying: {}", failure.getMessage());
        }
    }

    private void backOff() {
        long jittered = pause / 2 + ThreadLocalRandom.current().nextLong(pause / 2 + 1);
        pause = Math.max(FIRST_PAUSE, Math.min(pause * 3 / 2, LONGEST_PAUSE));
        try {
            TimeUnit.NANOSECONDS.sleep(closed ? 0 : jittered);
        } catch (InterruptedException e) {
            log.trace("Interrupted, as the client is closing", e);
        }
    }
}
