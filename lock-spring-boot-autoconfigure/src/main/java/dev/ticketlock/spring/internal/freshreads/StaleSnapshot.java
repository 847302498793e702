package dev.ticketlock.spring.internal.freshreads;

import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.internal.LockPlan;

/** The refusal that JDBC and R2DBC transactions share. */
public final class StaleSnapshot {
    private StaleSnapshot() {}

    public static LockConfigurationException refusal(LockPlan plan) {
        return new LockConfigurationException(
                plan.origin() + " takes a lock inside its caller's transaction, which runs at REPEATABLE_READ or above."
                        + " Its snapshot may be older than the lock, so it could overwrite the previous holder's work",
                "Lock the outer method, use propagation REQUIRES_NEW, or run the outer transaction at READ_COMMITTED."
                        + " If the locked code reads nothing that other holders write, set freshReads = false");
    }
}
