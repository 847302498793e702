package dev.ticketlock.spring.internal.fence;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.spring.internal.Hold;
import dev.ticketlock.spring.internal.LockScope;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The keys whose rows are to be raised together, each with its ticket. Sorted, so that two raises cannot deadlock. */
record Raise(SortedMap<String, Ticket> tickets) {
    /** The keys of those scopes that are fenced. */
    static Raise of(List<LockScope> scopes) {
        SortedMap<String, Ticket> tickets = new TreeMap<>();
        for (LockScope scope : scopes) {
            if (scope.plan().fenced()) {
                Set<String> asked = Set.copyOf(scope.keys());
                for (Hold hold : scope.holds()) {
                    hold.keys().stream().filter(asked::contains).forEach(key -> tickets.put(key, hold.ticket()));
                }
            }
        }
        return new Raise(tickets);
    }

    Raise without(Set<String> keys) {
        SortedMap<String, Ticket> rest = new TreeMap<>(tickets);
        rest.keySet().removeIf(keys::contains);
        return new Raise(rest);
    }

    boolean isEmpty() {
        return tickets.isEmpty();
    }

    List<FenceRow> rows() {
        return tickets.entrySet().stream()
                .map(entry -> new FenceRow(entry.getKey(), entry.getValue().token()))
                .toList();
    }

    /** The shortest of the leases, which is how long it is worth waiting for a row. Throws if one has ended. */
    Duration leaseLeft() {
        Duration left =
                Collections.min(tickets.values().stream().map(Ticket::remaining).toList());
        if (left.isNegative() || left.isZero()) {
            throw new LeaseExpiredException(
                    "The lease on " + Printable.of(this) + " ran out before its fence was"
                            + " raised, so the work that needed it was not committed. Repeat it, or give the lock a longer lease");
        }
        return left;
    }

    void requireNotOvertaken(FenceRow stored) {
        Ticket ticket = tickets.get(stored.key());
        if (ticket == null) {
            throw new IllegalStateException("ticketlock_fence takes '" + Printable.of(stored.key()) + "' for one of "
                    + Printable.of(this) + ". Give its column lock_key a binary collation");
        }
        if (stored.token() > ticket.token()) {
            throw new LeaseExpiredException("The fence of '" + Printable.of(stored.key()) + "' is at token "
                    + stored.token() + ", above this holder's " + ticket.token() + ": the lock has passed on, so the"
                    + " work that needed it was not committed. If every call fails so, the lock server's tokens have"
                    + " fallen behind the database: raise TICKETLOCK_TOKEN_FLOOR above that token");
        }
    }

    @Override
    public String toString() {
        return tickets.keySet().toString();
    }
}
