package dev.ticketlock.spring;

import dev.ticketlock.client.Ticket;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.spring.internal.BoundScopes;
import dev.ticketlock.spring.internal.Hold;
import dev.ticketlock.spring.internal.LockScope;
import java.util.List;

/** The tickets that the calling thread holds. Read them for their token or remaining time; do not release them. */
public final class CurrentLock {
    private static final String HINT = " on this thread. @DistributedLock applies only to a call through the bean's"
            + " proxy (not to this.method()), and only if its condition is true";

    private CurrentLock() {}

    /**
     * The ticket of the innermost locked call.
     *
     * @throws IllegalStateException if this thread is in none
     */
    public static Ticket ticket() {
        List<LockScope> scopes = BoundScopes.onThread();
        if (scopes.isEmpty()) {
            throw new IllegalStateException("No lock is held" + HINT);
        }
        return scopes.get(scopes.size() - 1).ticket();
    }

    /**
     * The ticket for a key that a locked call or a transaction on this thread holds.
     *
     * @param key with its name, as in {@code stock:A-17}; {@code ticketlock.key-prefix} may be left out
     * @throws IllegalStateException if this thread does not hold the key
     */
    public static Ticket ticket(String key) {
        for (Hold hold : BoundScopes.heldOnThread()) {
            if (hold.covers(key)) {
                return hold.ticket();
            }
        }
        throw new IllegalStateException("The key '" + Printable.of(key) + "' is not held" + HINT);
    }
}
