package dev.ticketlock.server.table;

import dev.ticketlock.protocol.LockKey;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/** An input to the {@link LockTable}. */
public sealed interface Command {
    /** The connection of a request that the server makes itself. No client has it. */
    long NO_CONNECTION = 0;

    /** A command that a client sent, and that has one {@link Reply}. */
    sealed interface Request extends Command {
        long connection();

        /** What the client knows the request by. */
        long id();
    }

    /**
     * Asks for one key or a set of keys.
     *
     * @param key the key that replies and withdrawals name
     * @param set empty for a lone key; otherwise all the keys, distinct and sorted
     */
    record Acquire(long connection, long owner, int waitSeconds, int leaseSeconds, LockKey key, List<LockKey> set)
            implements Request {

        /** The keys in the form that {@link #set} needs. */
        public static List<LockKey> setOf(Collection<LockKey> keys) {
            return List.copyOf(new TreeSet<>(keys));
        }

        @Override
        public long id() {
            return owner;
        }

        public int keyCount() {
            return set.isEmpty() ? 1 : set.size();
        }

        LockKey keyAt(int index) {
            return set.isEmpty() ? key : set.get(index);
        }
    }

    /**
     * Frees a whole grant, if the token holds any key that is named.
     *
     * @param set empty for a lone key; otherwise all the keys that are named
     */
    record Release(long connection, long id, long token, LockKey key, List<LockKey> set) implements Request {
        /** A release that nobody waits for. */
        public static Release byServer(long token, LockKey key) {
            return new Release(NO_CONNECTION, token, token, key, List.of());
        }
    }

    /** Changes nothing; its reply marks a place in the log. */
    record Probe(long connection, long id) implements Request {}

    /** Undoes the acquire that {@code owner} made on the {@code target} connection, whether it waits or holds. */
    record Withdraw(long connection, long target, long owner, LockKey key) implements Request {
        @Override
        public long id() {
            return owner;
        }
    }

    /** Removes a closed connection's waiters, without replies. Its grants stay. */
    record Disconnect(long connection) implements Command {}

    /** Removes every waiter, without replies, before time moves on: their connections were to another server. */
    record DropWaiters() implements Command {}

    /** Makes every later token higher than {@code floor}. */
    record RaiseTokens(long floor) implements Command {}

    /** Sets the limits. They are a command so that all replicas refuse the same requests. */
    record Configure(TableLimits limits) implements Command {}

    /** Grants nothing for this long, as holders that the table does not know may still be working. */
    record Quiet(long nanos) implements Command {}
}
