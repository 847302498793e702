package dev.ticketlock.client;

import java.util.ArrayList;
import java.util.List;

/**
 * Undoes acquires whose caller holds nothing, within one bound. What does not fit is counted and left to its lease.
 * Guarded by the session's lock.
 */
final class Compensations {
    private final int limit;
    private final Health health;
    private final Releases releases;
    private final List<Connection> connections;

    /** Withdrawals whose connection is gone, which wait for the next. */
    private final List<Acquire> orphans = new ArrayList<>();

    Compensations(int limit, Health health, Releases releases, List<Connection> connections) {
        this.limit = limit;
        this.health = health;
        this.releases = releases;
        this.connections = connections;
    }

    void release(Release release) {
        if (admit()) {
            releases.add(release);
        }
    }

    void withdraw(Acquire acquire, Connection carrier) {
        if (!acquire.withdrawn && admit()) {
            carrier.withdraw(acquire);
        }
    }

    void withdrawOnNextConnection(Acquire acquire) {
        if (admit()) {
            acquire.withdrawn = true;
            orphans.add(acquire);
        }
    }

    void passOrphansTo(Connection connection) {
        if (!orphans.isEmpty()) {
            orphans.forEach(connection::withdraw);
            orphans.clear();
        }
    }

    void expire(long now) {
        int before = orphans.size();
        orphans.removeIf(acquire -> now >= acquire.harmlessAt());
        health.droppedCompensations.addAndGet(before - orphans.size());
    }

    /** Those without an answer, including those that wait for a connection. */
    int withdrawalsInFlight() {
        int count = orphans.size();
        for (Connection connection : connections) {
            count += connection.withdrawals.size();
        }
        return count;
    }

    private boolean admit() {
        boolean room = releases.compensating() + withdrawalsInFlight() < limit;
        if (!room) {
            health.droppedCompensations.incrementAndGet();
        }
        return room;
    }
}
