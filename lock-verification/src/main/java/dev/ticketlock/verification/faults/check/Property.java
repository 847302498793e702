package dev.ticketlock.verification.faults.check;

/** What must hold in every history. */
public enum Property {
    /** No two tickets for a key are valid at once. */
    EXCLUSION,
    /** The server holds a ticket for as long as the ticket says. */
    LEASE_KEPT,
    UNIQUE_TOKENS,
    RISING_TOKENS,
    STALE_TOKEN_RELEASES_NOTHING,
    REFUSAL_LEAVES_NO_GRANT,
    NO_LOST_UPDATE,
    LEASES_END,
    REPLICAS_AGREE,
    SERVICE_RETURNS
}
