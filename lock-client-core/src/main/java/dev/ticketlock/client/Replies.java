package dev.ticketlock.client;

import dev.ticketlock.client.Acquire.Outcome;

/** Matches one open connection's replies to requests. A reply that matches none is for a request that has ended. */
final class Replies extends UnexpectedReplies {
    private final Connection connection;
    private final Acquires acquires;
    private final Releases releases;

    Replies(Connection connection, Acquires acquires, Releases releases) {
        this.connection = connection;
        this.acquires = acquires;
        this.releases = releases;
    }

    @Override
    public void granted(long token, long owner) {
        acquires.granted(connection, owner, token);
    }

    @Override
    public void timedOut(long owner) {
        acquires.notGranted(connection, owner, Outcome.TIMED_OUT);
    }

    @Override
    public void busy(long owner) {
        acquires.notGranted(connection, owner, Outcome.BUSY);
    }

    @Override
    public void withdrawn(long owner) {
        if (connection.withdrawals.remove(owner) != null) {
            timedOut(owner);
        }
    }

    @Override
    public void released(long token, boolean wasHeld) {
        releases.answered(token, wasHeld);
    }

    @Override
    public void probed(long id) {
        connection.heartbeat.echoed(id);
    }
}
