package dev.ticketlock.client;

import dev.ticketlock.client.Acquire.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes each acquire from the local queue to its outcome. Guarded by the session's lock. */
final class Acquires {
    private final Tuning tuning;
    private final Health health;
    private final Completions completions;
    private final Compensations compensations;
    private final Alarm alarm;
    private final Deque<Acquire> unsent = new ArrayDeque<>();

    /** Those that it became too late to send. Like the unsent, they fail at their deadline. */
    private final Deque<Acquire> tooLate = new ArrayDeque<>();

    private long nextOwner;

    Acquires(Tuning tuning, Health health, Completions completions, Compensations compensations, Alarm alarm) {
        this.tuning = tuning;
        this.health = health;
        this.completions = completions;
        this.compensations = compensations;
        this.alarm = alarm;
        this.nextOwner = tuning.firstOwner();
    }

    boolean hasUnsent() {
        return !unsent.isEmpty() || !tooLate.isEmpty();
    }

    void add(Acquire acquire) {
        if (nextOwner == 0) {
            settle(acquire, Outcome.OWNERS_USED_UP, null);
            return;
        }
        acquire.owner = nextOwner++;
        unsent.add(acquire);
        alarm.ringBy(acquire.deadline);
    }

    /** Its caller has given up. */
    void abandoned(Acquire acquire) {
        Connection carrier = acquire.carrier;
        if (carrier == null) {
            alarm.ringSoon();
        } else if (carrier.acquires.remove(acquire.owner) != null) {
            compensations.withdraw(acquire, carrier);
        }
    }

    /** Says whether all of them fitted. */
    boolean appendTo(Connection connection) {
        if (unsent.isEmpty()) {
            return true;
        }
        long now = tuning.now();
        while (!unsent.isEmpty() && connection.hasRoom(unsent.element().maxBytes())) {
            Acquire acquire = unsent.remove();
            if (acquire.isWorthSending(now)) {
                connection.append(acquire, now);
                alarm.ringBy(Math.min(acquire.dueAt(), connection.heartbeat.dueAt(acquire)));
            } else {
                tooLate.add(acquire);
            }
        }
        return unsent.isEmpty();
    }

    void granted(Connection connection, long owner, long token) {
        Acquire acquire = connection.acquires.remove(owner);
        if (acquire == null) {
            return;
        }
        if (acquire.withdrawn) {
            // The grant is void, and the answer to the withdrawal is still to come.
            connection.acquires.put(owner, acquire);
            return;
        }
        acquire.token = token;
        acquire.notGrantedBefore = Math.max(acquire.notGrantedBefore, connection.heartbeat.evidence());
        if (!settle(acquire, Outcome.GRANTED, null)) {
            compensations.release(Release.compensating(acquire, tuning.now()));
        }
    }

    void notGranted(Connection connection, long owner, Outcome outcome) {
        Acquire acquire = connection.acquires.remove(owner);
        if (acquire != null) {
            settle(acquire, outcome, null);
        }
    }

    /** Withdraws and probes as the waiters on it need, and says whether all are still within their deadlines. */
    boolean review(Connection connection, long now) {
        Heartbeat heartbeat = connection.heartbeat;
        boolean probe = now >= heartbeat.dueAt();
        for (Acquire acquire : connection.acquires.values()) {
            if (now >= acquire.deadline && !acquire.isSettled()) {
                return false;
            }
            if (now >= acquire.withdrawAt && !acquire.withdrawn) {
                connection.withdraw(acquire);
            }
            probe |= now >= heartbeat.dueAt(acquire);
        }
        if (probe) {
            connection.probe(now);
        }
        alarm.ringBy(heartbeat.dueAt());
        for (Acquire acquire : connection.acquires.values()) {
            alarm.ringBy(Math.min(acquire.dueAt(), heartbeat.dueAt(acquire)));
        }
        return true;
    }

    void reviewUnsent(long now) {
        for (Deque<Acquire> queue : List.of(unsent, tooLate)) {
            for (Acquire acquire : queue) {
                if (now >= acquire.deadline) {
                    settle(acquire, Outcome.NEVER_SENT, health.lastFailure());
                } else {
                    alarm.ringBy(acquire.deadline);
                }
            }
            queue.removeIf(Acquire::isSettled);
        }
    }

    /** What cannot have left goes back to the head of the queue. The rest is never sent again, only withdrawn. */
    void connectionLost(Connection connection, Throwable cause) {
        connection.withdrawals.values().forEach(compensations::withdrawOnNextConnection);
        List<Acquire> carried = new ArrayList<>(connection.acquires.values());
        for (int i = carried.size() - 1; i >= 0; i--) {
            Acquire acquire = carried.get(i);
            if (acquire.withdrawn) {
                settle(acquire, Outcome.CONNECTION_LOST, cause);
            } else if (connection.mayHaveSent(acquire)) {
                compensations.withdrawOnNextConnection(acquire);
                settle(acquire, Outcome.CONNECTION_LOST, cause);
            } else {
                acquire.carrier = null;
                unsent.addFirst(acquire);
            }
        }
        alarm.ringSoon();
    }

    void failUnsent(Outcome outcome, @Nullable Throwable cause) {
        for (Deque<Acquire> queue : List.of(unsent, tooLate)) {
            queue.forEach(acquire -> settle(acquire, outcome, cause));
            queue.clear();
        }
    }

    void failBecauseClosing(Connection connection) {
        for (Acquire acquire : connection.acquires.values()) {
            compensations.withdraw(acquire, connection);
            settle(acquire, Outcome.CLOSED_AFTER_SENDING, null);
        }
        connection.acquires.clear();
    }

    /** Returns false if the caller had given up first. */
    boolean settle(Acquire acquire, Outcome outcome, @Nullable Throwable cause) {
        acquire.cause = cause;
        boolean first = acquire.settle(outcome);
        if (first) {
            completions.add(acquire);
        }
        return first;
    }
}
