package dev.ticketlock.server;

import dev.ticketlock.server.table.TableLimits;

/**
 * The server's hard limits. A key set counts once for each of its keys. Admission of keys, acquires and waiters closes
 * at 90% of the limit and reopens below 75%; the others refuse at the limit itself.
 *
 * @param acquires those in progress: sent and not yet answered
 */
public record ServerLimits(
        int connections, int keys, int acquires, int acquiresPerConnection, int waiters, int waitersPerKey) {

    /** A held key of 128 bytes with all its bookkeeping. */
    private static final int WORST_BYTES_PER_KEY = 330;

    /**
     * Checks the limits.
     *
     * @throws IllegalArgumentException if one is below 1
     */
    public ServerLimits {
        requirePositive("connections", connections);
        requirePositive("keys", keys);
        requirePositive("acquires", acquires);
        requirePositive("acquiresPerConnection", acquiresPerConnection);
        requirePositive("waiters", waiters);
        requirePositive("waitersPerKey", waitersPerKey);
    }

    /** The defaults. Keys may take a third of this JVM's heap, which leaves room for full queues and for the collector. */
    public static ServerLimits defaults() {
        int keys = (int) Math.min(2_000_000, Runtime.getRuntime().maxMemory() / 3 / WORST_BYTES_PER_KEY);
        return new ServerLimits(10_000, keys, 250_000, 65_536, 200_000, 20_000);
    }

    /** The part that the table applies. */
    public TableLimits ofTable() {
        return new TableLimits(keys, waiters, waitersPerKey);
    }

    private static void requirePositive(String name, int limit) {
        if (limit < 1) {
            throw new IllegalArgumentException("The limit on " + name + " must be at least 1, not " + limit);
        }
    }
}
