package dev.ticketlock.verification.faults.check;

import static java.util.Objects.requireNonNull;

import dev.ticketlock.verification.faults.history.Event.Acquire;
import dev.ticketlock.verification.faults.history.Event.Outcome;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A {@code T} says that a key is taken. Something must have taken it, and no longer ago than its lease. */
final class RefusalChecks {
    /** Each election makes the client connect anew. */
    private static final int CONNECTIONS_ACROSS_TWO_ELECTIONS = 3;

    private RefusalChecks() {}

    static void check(History history, Verdict verdict) {
        for (Acquire acquire : history.all(Acquire.class)) {
            if (acquire.outcome() == Outcome.TIMED_OUT || acquire.outcome() == Outcome.BUSY) {
                checkRefusal(acquire, history, verdict);
            }
        }
        history.acquiresByKey().values().forEach(acquires -> checkLeaseEnds(acquires, verdict));
    }

    /** A grant that a refusal left behind shows as a later {@code T} which nothing else explains. */
    private static void checkRefusal(Acquire refusal, History history, Verdict verdict) {
        List<Acquire> rivals = refusal.keys().stream()
                .flatMap(key -> requireNonNull(history.acquiresByKey().get(key)).stream())
                .filter(other -> !other.equals(refusal))
                .toList();
        boolean timedOut = refusal.outcome() == Outcome.TIMED_OUT;
        if (timedOut && rivals.stream().noneMatch(rival -> mayHaveBlocked(rival, refusal, history))) {
            verdict.violated(Property.REFUSAL_LEAVES_NO_GRANT, "nobody was told of a grant that blocks " + refusal);
        }
        boolean shownFree = rivals.stream()
                .anyMatch(later -> later.outcome() == Outcome.GRANTED
                        && later.keys().containsAll(refusal.keys())
                        && later.called() > refusal.returned()
                        && later.returned() < refusal.called() + lease(refusal).toNanos());
        if (shownFree) {
            verdict.saw(timedOut ? Evidence.TIMEOUTS_CHECKED : Evidence.BUSY_CHECKED);
        }
    }

    private static boolean mayHaveBlocked(Acquire rival, Acquire refusal, History history) {
        return rival.called() < refusal.returned()
                && switch (rival.outcome()) {
                    case GRANTED -> !history.knownEndedBefore(rival.token(), refusal.called());
                    // A set reserves keys while it waits.
                    case TIMED_OUT, BUSY -> rival.returned() > refusal.called();
                    case NOT_GRANTED, UNKNOWN -> true;
                };
    }

    /**
     * For a key that one client took and then only polled. An outage may lengthen a lease, but between two answers on
     * one connection one leader served, and that time must count.
     */
    private static void checkLeaseEnds(List<Acquire> acquires, Verdict verdict) {
        Acquire abandoned = acquires.get(0);
        if (abandoned.outcome() != Outcome.GRANTED || abandoned.connection() == Acquire.LIBRARY) {
            return;
        }
        Set<Long> connections = new HashSet<>(Set.of(abandoned.connection()));
        Duration served = Duration.ZERO;
        for (int i = 1; i < acquires.size(); i++) {
            Acquire previous = acquires.get(i - 1);
            Acquire poll = acquires.get(i);
            connections.add(poll.connection());
            if (poll.outcome() == Outcome.GRANTED && connections.size() >= CONNECTIONS_ACROSS_TWO_ELECTIONS) {
                verdict.saw(Evidence.LEASES_ACROSS_ELECTIONS);
            }
            if (poll.outcome() != Outcome.TIMED_OUT || poll.keys().size() > 1) {
                return;
            }
            if (poll.connection() == previous.connection()) {
                served = served.plusNanos(Math.max(0, poll.called() - previous.returned()));
            }
            if (served.compareTo(lease(abandoned)) > 0) {
                verdict.violated(
                        Property.LEASES_END, abandoned + " still held after " + served.toMillis() + " ms of service");
                return;
            }
        }
    }

    private static Duration lease(Acquire acquire) {
        return Duration.ofSeconds(acquire.leaseSeconds());
    }
}
