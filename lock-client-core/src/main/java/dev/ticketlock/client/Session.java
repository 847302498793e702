package dev.ticketlock.client;

import static dev.ticketlock.client.Durations.SECOND;

import dev.ticketlock.client.Acquire.Outcome;
import dev.ticketlock.protocol.Printable;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The client's state: its connections, and which request goes where. It never blocks and has no thread; the {@link
 * Driver} calls it under one lock.
 *
 * <p>New requests go to the current connection. When a release gets no answer there, a new connection takes over, and
 * the old one stays for as long as acquires wait on it.
 */
final class Session {
    private static final long RELEASE_RETRY_AFTER = SECOND;
    private static final int MAX_CONNECTIONS = 8;

    /** How long a closing client waits for withdrawals. Closing the connection ends the waits in any case. */
    private static final long LAST_WITHDRAWALS = SECOND;

    private final Tuning tuning;
    private final Selector selector;
    private final Connector connector;
    private final Health health;
    private final Alarm alarm = new Alarm();
    private final List<Connection> connections = new ArrayList<>();
    private final Releases releases;
    private final Compensations compensations;
    private final Acquires acquires;
    private @Nullable Connection current;
    private long closingSince = Long.MAX_VALUE;
    private boolean finished;

    Session(Tuning tuning, Selector selector, Connector connector, Health health, Completions completions) {
        this.tuning = tuning;
        this.selector = selector;
        this.connector = connector;
        this.health = health;
        this.releases = new Releases(health, completions);
        this.compensations = new Compensations(tuning.maxCompensations(), health, releases, connections);
        this.acquires = new Acquires(tuning, health, completions, compensations, alarm);
    }

    /** An acquire comes a second time if its caller gives up. */
    void accept(Call call) {
        if (call instanceof Release release) {
            accept(release);
        } else if (call.isSettled()) {
            acquires.abandoned((Acquire) call);
        } else if (isClosing()) {
            acquires.settle((Acquire) call, Outcome.CLOSED_BEFORE_SENDING, null);
        } else {
            acquires.add((Acquire) call);
        }
    }

    private void accept(Release release) {
        if (release.compensating) {
            compensations.release(release);
        } else {
            releases.add(release);
        }
        alarm.ringBy(release.startedAt + RELEASE_RETRY_AFTER);
        if (finished) {
            releases.expire(Long.MAX_VALUE);
        }
    }

    /** Writes all that is queued, as far as the sockets take it. */
    void send() {
        adoptNewConnection();
        for (int i = connections.size() - 1; i >= 0; i--) {
            Connection connection = connections.get(i);
            try {
                send(connection);
            } catch (IOException | RuntimeException e) {
                // Answers that arrived before the failure still count.
                receive(connection);
                drop(connection, e);
            }
        }
        LockAuthenticationException refusal = current == null ? health.refusal() : null;
        if (refusal != null) {
            acquires.failUnsent(Outcome.REFUSED, refusal);
        }
    }

    /** Withdrawals and releases go first, so that no acquire overtakes what would have freed its key. */
    private void send(Connection connection) throws IOException {
        boolean takesNewRequests = connection.equals(current);
        if (takesNewRequests) {
            compensations.passOrphansTo(connection);
        }
        boolean allAppended;
        do {
            allAppended = connection.appendWithdrawals()
                    && (!takesNewRequests || (releases.appendTo(connection) && acquires.appendTo(connection)));
        } while (connection.flush() && !allAppended);
    }

    /** Says whether anything had arrived. */
    boolean receive() {
        boolean heard = false;
        for (int i = connections.size() - 1; i >= 0; i--) {
            heard |= receive(connections.get(i));
        }
        return heard;
    }

    private boolean receive(Connection connection) {
        try {
            return connection.receive(new Replies(connection, acquires, releases));
        } catch (IOException | RuntimeException e) {
            drop(connection, e);
            return true;
        }
    }

    /** Acts on whatever has fallen due by now. */
    void keepTime(long now) {
        if (now >= alarm.at()) {
            // After a pause of this process, the answer to an overdue request may be lying in the socket.
            receive();
            alarm.reset(now);
            List.copyOf(connections).forEach(connection -> review(connection, now));
            acquires.reviewUnsent(now);
            compensations.expire(now);
            reviewReleases(now);
        }
        if (isClosing() && !finished) {
            finishIfDone(now);
        }
    }

    private void review(Connection connection, long now) {
        if (!acquires.review(connection, now)) {
            drop(connection, new SocketTimeoutException("an acquire had no answer by its deadline"));
        } else if (connection.heartbeat.isDead()) {
            drop(connection, new SocketTimeoutException("silent for " + Durations.describe(Heartbeat.LONGEST_SILENCE)));
        } else if (isSpare(connection, now)) {
            connections.remove(connection);
            connection.close();
        }
    }

    private boolean isSpare(Connection connection, long now) {
        return current != null
                && !connection.equals(current)
                && connection.acquires.isEmpty()
                && connection.withdrawals.isEmpty()
                && (releases.isEmpty() || now - current.openedAt >= RELEASE_RETRY_AFTER);
    }

    private void reviewReleases(long now) {
        Release oldest = releases.expire(now);
        if (oldest != null) {
            alarm.ringBy(oldest.deadline());
        }
        if (current == null) {
            return;
        }
        long retryAt =
                oldest == null ? Long.MAX_VALUE : Math.max(oldest.startedAt, current.openedAt) + RELEASE_RETRY_AFTER;
        if (now < retryAt) {
            connector.stopWanting();
            alarm.ringBy(retryAt);
        } else if (connections.size() < MAX_CONNECTIONS) {
            connector.want(
                    current.server() + " has not answered a release for " + Durations.describe(RELEASE_RETRY_AFTER));
        }
    }

    private void adoptNewConnection() {
        Dial.Opened opened = finished ? null : connector.take();
        if (opened == null) {
            return;
        }
        try {
            current = new Connection(opened, selector, tuning.now());
        } catch (IOException | OutOfMemoryError e) {
            // Native buffers can run out while the heap is fine, and the client must not stay without a connection.
            opened.transport().close();
            connector.want("a new connection failed: " + Printable.of(e));
            return;
        }
        connections.add(current);
        releases.sendAllAgain();
        alarm.ringSoon();
        health.connected(opened.server());
    }

    private void drop(Connection connection, Exception problem) {
        if (!connections.remove(connection)) {
            return;
        }
        String reason = "lost the connection to " + connection.server() + ": "
                + Printable.of(problem.getMessage() == null ? problem : problem.getMessage());
        IOException cause = new IOException(reason, problem);
        if (connection.equals(current)) {
            current = null;
            health.disconnected(cause);
            connector.want("the client " + reason);
        }
        acquires.connectionLost(connection, cause);
        connection.close();
    }

    void beginClosing() {
        if (!isClosing()) {
            closingSince = tuning.now();
            acquires.failUnsent(Outcome.CLOSED_BEFORE_SENDING, null);
            connections.forEach(acquires::failBecauseClosing);
        }
    }

    private boolean isClosing() {
        return closingSince != Long.MAX_VALUE;
    }

    private void finishIfDone(long now) {
        boolean withdrawing = compensations.withdrawalsInFlight() > 0 && now < closingSince + LAST_WITHDRAWALS;
        if (withdrawing) {
            alarm.ringBy(closingSince + LAST_WITHDRAWALS);
        } else if (releases.isEmpty() || now >= closingSince + Release.TIME_ALLOWED) {
            finished = true;
            health.droppedCompensations.addAndGet(compensations.withdrawalsInFlight());
            releases.expire(Long.MAX_VALUE);
            connections.forEach(Connection::close);
            connections.clear();
            current = null;
            connector.stopWanting();
            health.closed();
        }
    }

    boolean isFinished() {
        return finished;
    }

    long alarmAt() {
        return alarm.at();
    }

    /** Whether anything waits for an answer or for the socket. */
    boolean isBusy() {
        boolean busy = !releases.isEmpty() || acquires.hasUnsent() || isClosing();
        for (int i = 0; !busy && i < connections.size(); i++) {
            busy = !connections.get(i).acquires.isEmpty();
        }
        return busy;
    }

    /** The acquire that has waited longest on the current connection. */
    @Nullable
    Acquire oldestSent() {
        return current == null || current.acquires.isEmpty()
                ? null
                : current.acquires.values().iterator().next();
    }

    boolean isStuck() {
        return current != null && current.isStuck();
    }
}
