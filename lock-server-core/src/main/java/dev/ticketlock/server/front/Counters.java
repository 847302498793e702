package dev.ticketlock.server.front;

import dev.ticketlock.server.table.Reply.Outcome;
import java.util.concurrent.atomic.AtomicLongArray;

/** What has happened so far. The event loop counts, and any thread reads. */
public final class Counters {
    /** Why a connection was turned away or cut off. */
    public enum Event {
        TOO_MANY_CONNECTIONS,
        AUTH_FAILED,
        SLOW_READER_DROPPED
    }

    private final AtomicLongArray outcomes = new AtomicLongArray(Outcome.values().length);
    private final AtomicLongArray events = new AtomicLongArray(Event.values().length);

    Counters() {}

    public long of(Outcome outcome) {
        return outcomes.get(slot(outcome));
    }

    public long of(Event event) {
        return events.get(slot(event));
    }

    void count(Outcome outcome) {
        increment(outcomes, slot(outcome));
    }

    void count(Event event) {
        increment(events, slot(event));
    }

    @SuppressWarnings("EnumOrdinal")
    private static int slot(Enum<?> constant) {
        return constant.ordinal();
    }

    /** There is one writer, so no locked instruction is needed. */
    private static void increment(AtomicLongArray counts, int slot) {
        counts.setOpaque(slot, counts.getPlain(slot) + 1);
    }
}
