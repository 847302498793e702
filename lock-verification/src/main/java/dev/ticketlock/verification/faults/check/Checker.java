package dev.ticketlock.verification.faults.check;

import dev.ticketlock.verification.faults.history.Event;
import java.time.Duration;
import java.util.List;

/** Checks a history for every {@link Property}, and counts its {@link Evidence}. */
public final class Checker {
    /** How long after a fault has healed every client must have a new grant. */
    public static final Duration RECOVERY_LIMIT = Duration.ofSeconds(30);

    private Checker() {}

    public static Verdict check(List<Event> events) {
        History history = new History(events);
        Verdict verdict = new Verdict();
        TicketChecks.check(history, verdict);
        TokenChecks.check(history, verdict);
        RefusalChecks.check(history, verdict);
        CounterChecks.check(history, verdict);
        ClusterChecks.check(history, verdict);
        return verdict;
    }
}
