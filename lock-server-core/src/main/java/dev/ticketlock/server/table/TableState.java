package dev.ticketlock.server.table;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.table.Claim.Grant;
import dev.ticketlock.server.table.Command.Acquire;

/** All that a table knows, and so all that a snapshot holds. */
final class TableState {
    static final long NOT_QUIET = Long.MAX_VALUE;

    /** A grant for each held key, and a waiter for each key that a set has reserved. */
    final KeyMap<Claim> occupants = new KeyMap<>();

    final Leases leases = new Leases();
    final Waiters waiters = new Waiters();
    final Gate keyGate = new Gate();
    final Gate waiterGate = new Gate();
    TableLimits limits = TableLimits.NONE;
    long clock;
    long lastToken;
    long quietUntil = NOT_QUIET;

    /** Numbers arrivals and joins to a queue. */
    long sequence;

    boolean isQuiet() {
        return quietUntil != NOT_QUIET;
    }

    boolean isFree(LockKey key) {
        return !isQuiet() && isUnknown(key);
    }

    void hold(Grant grant) {
        occupy(grant, grant.request.keyCount());
        leases.add(grant);
    }

    /** Gives the claim its first {@code count} keys. */
    void occupy(Claim claim, int count) {
        for (int i = 0; i < count; i++) {
            occupants.put(claim.request.keyAt(i), claim);
        }
    }

    int keysInUse() {
        // Only in the quiet time does a key have a queue and no occupant.
        return occupants.size() + waiters.keysStillToReach() + (isQuiet() ? waiters.queueCount() : 0);
    }

    /** Admission happens once, so it sets aside a token and all the room that the request can come to need. */
    boolean admits(Acquire request, boolean mustWait) {
        if (Long.MAX_VALUE - lastToken <= waiters.deadlines.size()) {
            return false;
        }
        int count = request.keyCount();
        boolean needsKeys = !mustWait || count > 1 || isUnknown(request.key());
        if (needsKeys && !keyGate.admits(keysInUse(), count, limits.keys())) {
            return false;
        }
        return !mustWait || (waiterGate.admits(waiters.weight(), count, limits.waiters()) && queuesHaveRoom(request));
    }

    void observeGrowth() {
        keyGate.observe(keysInUse(), limits.keys());
        waiterGate.observe(waiters.weight(), limits.waiters());
    }

    private boolean isUnknown(LockKey key) {
        return occupants.get(key) == null && waiters.first(key) == null;
    }

    private boolean queuesHaveRoom(Acquire request) {
        for (int i = 0; i < request.keyCount(); i++) {
            if (waiters.queueLength(request.keyAt(i)) >= limits.waitersPerKey()) {
                return false;
            }
        }
        return true;
    }
}
