package dev.ticketlock.server.table;

import static java.util.Objects.requireNonNull;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.table.Claim.Waiter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every waiter, found by key in queue order, by connection and owner, and by deadline. */
final class Waiters {
    final DeadlineHeap<Waiter> deadlines = new DeadlineHeap<>();

    private final KeyMap<Queue> queues = new KeyMap<>();
    private final TreeMap<Name, Waiter> byName = new TreeMap<>();
    private int weight;
    private int keysStillToReach;

    /** The number of waiters, with a set counted once for each of its keys. */
    int weight() {
        return weight;
    }

    /** The keys of waiting sets that come after the one that each waits for. */
    int keysStillToReach() {
        return keysStillToReach;
    }

    int queueCount() {
        return queues.size();
    }

    int queueLength(LockKey key) {
        Queue queue = queues.get(key);
        return queue == null ? 0 : queue.length;
    }

    @Nullable
    Waiter first(LockKey key) {
        Queue queue = queues.get(key);
        return queue == null ? null : queue.first;
    }

    List<Waiter> all() {
        return inJoiningOrder(byName.values());
    }

    List<Waiter> of(long connection) {
        return between(connection, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    /** More than one only if a client repeats an owner. */
    List<Waiter> of(long connection, long owner) {
        return between(connection, owner, owner);
    }

    void add(Waiter waiter) {
        deadlines.add(waiter);
        byName.put(Name.of(waiter), waiter);
        weight += waiter.request.keyCount();
    }

    /** For a waiter that stands in no queue. */
    void remove(Waiter waiter) {
        deadlines.remove(waiter);
        byName.remove(Name.of(waiter));
        weight -= waiter.request.keyCount();
    }

    void joinQueue(Waiter waiter, long sequence) {
        LockKey key = waiter.request.keyAt(waiter.reserved);
        Queue queue = queues.get(key);
        if (queue == null) {
            queue = new Queue();
            queues.put(key, queue);
        }
        waiter.joined = sequence;
        queue.append(waiter);
        keysStillToReach += keysAfterNext(waiter);
    }

    void leaveQueue(Waiter waiter) {
        LockKey key = waiter.request.keyAt(waiter.reserved);
        Queue queue = requireNonNull(queues.get(key));
        queue.unlink(waiter);
        if (queue.length == 0) {
            queues.remove(key);
        }
        keysStillToReach -= keysAfterNext(waiter);
    }

    private static int keysAfterNext(Waiter waiter) {
        return waiter.request.keyCount() - waiter.reserved - 1;
    }

    private List<Waiter> between(long connection, long firstOwner, long lastOwner) {
        Name from = new Name(connection, firstOwner, 0);
        Name to = new Name(connection, lastOwner, Long.MAX_VALUE);
        return inJoiningOrder(byName.subMap(from, to).values());
    }

    private static List<Waiter> inJoiningOrder(Collection<Waiter> waiters) {
        List<Waiter> sorted = new ArrayList<>(waiters);
        sorted.sort(Comparator.comparingLong(waiter -> waiter.joined));
        return sorted;
    }

    private record Name(long connection, long owner, long arrival) implements Comparable<Name> {
        static Name of(Waiter waiter) {
            return new Name(waiter.request.connection(), waiter.request.owner(), waiter.arrival);
        }

        @Override
        public int compareTo(Name other) {
            if (connection != other.connection) {
                return Long.compare(connection, other.connection);
            }
            return owner != other.owner ? Long.compare(owner, other.owner) : Long.compare(arrival, other.arrival);
        }
    }

    /** Linked through the waiters, so that one leaves from the middle in O(1). */
    private static final class Queue {
        private @Nullable Waiter first;
        private @Nullable Waiter last;
        private int length;

        void append(Waiter waiter) {
            waiter.ahead = last;
            if (last == null) {
                first = waiter;
            } else {
                last.behind = waiter;
            }
            last = waiter;
            length++;
        }

        void unlink(Waiter waiter) {
            if (waiter.ahead == null) {
                first = waiter.behind;
            } else {
                waiter.ahead.behind = waiter.behind;
            }
            if (waiter.behind == null) {
                last = waiter.ahead;
            } else {
                waiter.behind.ahead = waiter.ahead;
            }
            waiter.ahead = null;
            waiter.behind = null;
            length--;
        }
    }
}
