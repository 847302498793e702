package dev.ticketlock.verification.faults.check;

/** A situation that puts a property to the test. A history with too few of one proves too little. */
public enum Evidence {
    FAULTS("faults", 1),
    GRANTS("grants", 500),
    SET_GRANTS("grants of a key set", 50),
    HANDOVERS("grants to a client that waited while another held the key", 50),
    TICKETS_MEETING_A_FAULT("tickets that were valid when a fault began", 5),
    UNKNOWN_OUTCOMES("acquires with an unknown outcome", 1),
    STALE_RELEASES("releases with a stale token while another ticket held the key", 5),
    TIMEOUTS_CHECKED("T answers whose keys were then shown to be free", 5),
    BUSY_CHECKED("B answers whose keys were then shown to be free", 5),
    GUARDED_WRITES("writes that the guarded counters took", 500),
    STALE_WRITES("late writes that the guarded counters refused", 1),
    CONTROL_LOSSES("updates that the unguarded counters lost", 1),
    LEASES_ACROSS_ELECTIONS("abandoned leases that ended on time across two or more elections", 1),
    REPLICA_COMPARISONS("comparisons of replicas at one log index", 1);

    private final String description;
    private final int minimum;

    Evidence(String description, int minimum) {
        this.description = description;
        this.minimum = minimum;
    }

    public String description() {
        return description;
    }

    public int minimum() {
        return minimum;
    }
}
