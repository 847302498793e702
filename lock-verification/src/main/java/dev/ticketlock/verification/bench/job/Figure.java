package dev.ticketlock.verification.bench.job;

/** A number that a probe measures. */
public enum Figure {
    DIRECT_CALL("A direct call to a client that needs no network", Unit.NANOS),
    ANNOTATED_CALL("The same through `@DistributedLock` with a SpEL key", Unit.NANOS),
    RATE_WITH_THOUSAND_HELD("async on ever new keys, with 1,000 keys held", Unit.PER_SECOND),
    RATE_WITH_MILLION_HELD("The same with 1,000,000 keys held", Unit.PER_SECOND),
    HEAP_WITH_MILLION_HELD("The server's live heap with 1,000,000 keys of 32 bytes held", Unit.BYTES),
    HEAP_BEFORE_CHURN("The server's live heap before 50,000,000 cycles on distinct keys", Unit.BYTES),
    HEAP_AFTER_CHURN("The same after them", Unit.BYTES),
    HAND_OFF("A hand-off among 100 waiters on one key", Unit.NANOS),
    HAND_OFF_IN_CROWD("The same among 10,000 waiters", Unit.NANOS),
    HAND_OFF_BESIDE_IDLE("The same among 100, beside 5,000 idle connections", Unit.NANOS),
    TIMEOUT("One of 10,000 timeouts at once, 100 on each key", Unit.NANOS),
    TIMEOUT_IN_CROWD("The same with all on one key", Unit.NANOS),
    TIMEOUT_BESIDE_IDLE("The same with 100 on each key, beside 5,000 idle connections", Unit.NANOS),
    LEASE_END_MEDIAN("From a lease's end to the next waiter's grant: the median of 40", Unit.NANOS),
    LEASE_END_WORST("The worst of them", Unit.NANOS),
    APPLICATION_START("The start of a small Boot application with the embedded server: the median of 5", Unit.NANOS),
    EMBEDDED_START("The embedded server's part of that", Unit.NANOS),
    FAILOVER_MEDIAN("From `kill -9` of the leader to a client's next grant: the median of 5", Unit.NANOS),
    FAILOVER_WORST("The worst of those", Unit.NANOS);

    private final String label;
    private final Unit unit;

    Figure(String label, Unit unit) {
        this.label = label;
        this.unit = unit;
    }

    public String label() {
        return label;
    }

    public Unit unit() {
        return unit;
    }
}
