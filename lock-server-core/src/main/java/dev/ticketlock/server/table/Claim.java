package dev.ticketlock.server.table;

import dev.ticketlock.server.table.Command.Acquire;
import org.jspecify.annotations.Nullable;

/** An admitted acquire, until its deadline. Whatever occupies a key is one of these. */
abstract sealed class Claim {
    final Acquire request;
    final long arrival;
    final long deadline;
    int heapIndex;

    private Claim(Acquire request, long arrival, long deadline) {
        this.request = request;
        this.arrival = arrival;
        this.deadline = deadline;
    }

    final boolean isDueBefore(Claim other) {
        return deadline != other.deadline ? deadline < other.deadline : arrival < other.arrival;
    }

    /** Holds all its keys until the lease ends. */
    static final class Grant extends Claim {
        final long token;

        Grant(Acquire request, long arrival, long deadline, long token) {
            super(request, arrival, deadline);
            this.token = token;
        }
    }

    /** Has reserved its first {@code reserved} keys, and stands in the queue of the next. */
    static final class Waiter extends Claim {
        int reserved;
        long joined;

        @Nullable
        Waiter ahead;

        @Nullable
        Waiter behind;

        Waiter(Acquire request, long arrival, long deadline) {
            super(request, arrival, deadline);
        }
    }
}
