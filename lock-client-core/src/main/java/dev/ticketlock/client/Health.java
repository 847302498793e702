package dev.ticketlock.client;

import dev.ticketlock.protocol.Address;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What the client knows about its connection, for any thread to read or wait on. */
final class Health {
    final AtomicLong unconfirmedReleases = new AtomicLong();
    final AtomicLong droppedCompensations = new AtomicLong();

    private final AtomicLong connectionsMade = new AtomicLong();
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private volatile boolean connected;
    private volatile boolean closed;
    private volatile Address server;
    private volatile @Nullable Throwable lastFailure;
    private volatile @Nullable LockAuthenticationException refusal;

    Health(Address firstServer) {
        this.server = firstServer;
    }

    void trying(Address address) {
        change(() -> server = connected ? server : address);
    }

    void connected(Address address) {
        change(() -> {
            connectionsMade.incrementAndGet();
            server = address;
            refusal = null;
            connected = true;
        });
    }

    void disconnected(Throwable cause) {
        change(() -> {
            lastFailure = cause;
            connected = false;
        });
    }

    void failed(Throwable cause) {
        lastFailure = cause;
    }

    /** Every address was tried in vain. A refusal does not count while an earlier connection still serves. */
    void roundFailed(@Nullable LockAuthenticationException newRefusal) {
        change(() -> {
            refusal = connected ? null : newRefusal;
            lastFailure = newRefusal != null ? newRefusal : lastFailure;
        });
    }

    void closed() {
        change(() -> {
            closed = true;
            connected = false;
        });
    }

    String server() {
        return server.toString();
    }

    @Nullable
    Throwable lastFailure() {
        return lastFailure;
    }

    /** Why waiting for a connection is pointless, if it is. */
    @Nullable
    LockAuthenticationException refusal() {
        return refusal;
    }

    ClientStatus status() {
        return new ClientStatus(
                connected,
                server(),
                lastFailure,
                connectionsMade.get(),
                unconfirmedReleases.get(),
                droppedCompensations.get());
    }

    void awaitConnected(Duration timeout) {
        lock.lock();
        try {
            for (long left = TimeUnit.NANOSECONDS.convert(timeout); !connected; left = changed.awaitNanos(left)) {
                failIfHopeless(left, timeout);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LockInterruptedException("Interrupted while waiting for the lock server " + server, e);
        } finally {
            lock.unlock();
        }
    }

    private void failIfHopeless(long nanosLeft, Duration timeout) {
        if (closed) {
            throw new LockUnavailableException("The lock client is closed");
        }
        LockAuthenticationException refused = refusal;
        if (refused != null) {
            throw new LockAuthenticationException(String.valueOf(refused.getMessage()), refused);
        }
        if (nanosLeft <= 0) {
            Throwable cause = lastFailure;
            throw new LockUnavailableException(
                    "Not connected to the lock server " + server + " after " + Durations.describe(timeout) + ". "
                            + AcquireFailures.whyNotConnected(cause),
                    cause);
        }
    }

    private void change(Runnable update) {
        lock.lock();
        try {
            update.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
