package dev.ticketlock.spring;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of {@link DistributedLock}, for {@link LockTemplate}. Start from {@link #defaults} or {@link #named};
 * each {@code with} method returns a copy. A null duration means the same as an attribute that is left out.
 */
public record LockOptions(
        String name,
        @Nullable Duration maxWait,
        @Nullable Duration lease,
        @Nullable Duration minWorkBudget,
        Duration holdAtLeast,
        boolean fenced,
        boolean freshReads) {
    private static final LockOptions DEFAULTS = named("");

    /** No name, and what the {@code ticketlock.*} properties say. */
    public static LockOptions defaults() {
        return DEFAULTS;
    }

    /** The defaults with a name: each key becomes {@code name:key}, and metrics are tagged with the name. */
    public static LockOptions named(String name) {
        return new LockOptions(name, null, null, null, Duration.ZERO, false, true);
    }

    /** See {@link DistributedLock#maxWait}. */
    public LockOptions withMaxWait(Duration maxWait) {
        return new LockOptions(name, maxWait, lease, minWorkBudget, holdAtLeast, fenced, freshReads);
    }

    /** See {@link DistributedLock#lease}. */
    public LockOptions withLease(Duration lease) {
        return new LockOptions(name, maxWait, lease, minWorkBudget, holdAtLeast, fenced, freshReads);
    }

    /** See {@link DistributedLock#minWorkBudget}. */
    public LockOptions withMinWorkBudget(Duration minWorkBudget) {
        return new LockOptions(name, maxWait, lease, minWorkBudget, holdAtLeast, fenced, freshReads);
    }

    /** See {@link DistributedLock#holdAtLeast}. */
    public LockOptions withHoldAtLeast(Duration holdAtLeast) {
        return new LockOptions(name, maxWait, lease, minWorkBudget, holdAtLeast, fenced, freshReads);
    }

    /** See {@link DistributedLock#fenced}. */
    public LockOptions withFenced(boolean fenced) {
        return new LockOptions(name, maxWait, lease, minWorkBudget, holdAtLeast, fenced, freshReads);
    }

    /** See {@link DistributedLock#freshReads}. */
    public LockOptions withFreshReads(boolean freshReads) {
        return new LockOptions(name, maxWait, lease, minWorkBudget, holdAtLeast, fenced, freshReads);
    }
}
