package dev.ticketlock.server.front;

import dev.ticketlock.server.ServerLimits;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Gate;

/**
 * Counts the requests that have not been answered. Acquires are refused when there are too many. The other requests
 * have room of their own, so that a full server still drains; they are never refused, only read more slowly.
 */
final class Admission {
    /** Reached only when a replicated log falls behind. */
    private static final int MAX_OTHER_REQUESTS = 100_000;

    private final ServerLimits limits;
    private final Gate gate = new Gate();
    private int acquires;
    private int others;

    Admission(ServerLimits limits) {
        this.limits = limits;
    }

    int acquiresInProgress() {
        return acquires;
    }

    /** A release may name many keys, and their memory is what is bounded. */
    private static int weight(Command.Request request) {
        return request instanceof Command.Release release
                ? Math.max(1, release.set().size())
                : 1;
    }

    /** One connection's share. */
    final class Account {
        private int ownAcquires;
        private int ownOthers;
        private int keptKeys;

        boolean admit(Command.Request request) {
            if (request instanceof Command.Acquire acquire) {
                return admitKeys(acquire.keyCount());
            }
            addOthers(weight(request));
            return true;
        }

        void answered(Command.Request request) {
            if (request instanceof Command.Acquire acquire) {
                addAcquires(-acquire.keyCount());
            } else {
                addOthers(-weight(request));
            }
        }

        boolean keepKey() {
            boolean admitted = admitKeys(1);
            keptKeys += admitted ? 1 : 0;
            return admitted;
        }

        void dropKeptKeys() {
            addAcquires(-keptKeys);
            keptKeys = 0;
        }

        boolean mustWaitForLog() {
            return others > MAX_OTHER_REQUESTS && ownOthers > 0;
        }

        void close() {
            addAcquires(-ownAcquires);
            addOthers(-ownOthers);
            keptKeys = 0;
        }

        private boolean admitKeys(int count) {
            if (count > limits.acquiresPerConnection() - ownAcquires
                    || !gate.admits(acquires, count, limits.acquires())) {
                return false;
            }
            addAcquires(count);
            gate.observe(acquires, limits.acquires());
            return true;
        }

        private void addAcquires(int count) {
            ownAcquires += count;
            acquires += count;
        }

        private void addOthers(int count) {
            ownOthers += count;
            others += count;
        }
    }
}
