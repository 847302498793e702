package dev.ticketlock.client;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.protocol.Protocol;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What to lock, how long to wait for it, and how long to keep it. It is immutable and can be used many times. */
public final class LockRequest {
    public static final Duration DEFAULT_MAX_WAIT = Duration.ofSeconds(5);
    public static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);

    /** A second of the server's clock, less 1% in case ours runs slower. */
    private static final long CERTAIN_NANOS_PER_SECOND = TimeUnit.MILLISECONDS.toNanos(990);

    private final List<String> keys;
    private final List<LockKey> wireKeys;
    private final long budgetNanos;
    private final int waitSeconds;
    private final int leaseSeconds;

    private LockRequest(
            List<String> keys, List<LockKey> wireKeys, long budgetNanos, int waitSeconds, int leaseSeconds) {
        this.keys = keys;
        this.wireKeys = wireKeys;
        this.budgetNanos = budgetNanos;
        this.waitSeconds = waitSeconds;
        this.leaseSeconds = leaseSeconds;
    }

    /**
     * A request for one key, with a {@code maxWait} of 5 s and a lease of 30 s.
     *
     * @param key 1 to 128 bytes of UTF-8, without ASCII white space
     * @param minWorkBudget the least time that must remain on the ticket when the caller gets it: the work, expected
     *     pauses, and the commit or rollback. 0 to 250 s
     * @throws InvalidLockKeyException if the key breaks that rule
     * @throws UnsupportedDurationException if the budget is out of range
     */
    public static LockRequest of(String key, Duration minWorkBudget) {
        List<LockKey> wireKeys = List.of(wireKey(key));
        return withDefaults(List.of(key), wireKeys, minWorkBudget);
    }

    /** Like {@link #of(String, Duration)}, for 1 to 256 distinct keys that are granted together under one ticket. */
    public static LockRequest of(Collection<String> keys, Duration minWorkBudget) {
        if (keys.size() == 1) {
            return of(keys.iterator().next(), minWorkBudget);
        }
        List<LockKey> sorted =
                keys.stream().map(LockRequest::wireKey).sorted().distinct().toList();
        if (sorted.isEmpty() || sorted.size() > Protocol.MAX_KEYS_PER_SET) {
            throw new InvalidLockKeyException(
                    "A lock takes 1 to " + Protocol.MAX_KEYS_PER_SET + " keys, but has " + sorted.size());
        }
        return withDefaults(sorted.stream().map(LockKey::toString).toList(), sorted, minWorkBudget);
    }

    /**
     * The shortest lease that can cover this budget. Time in transit counts against a lease, so leave more than this.
     *
     * @throws UnsupportedDurationException if the budget is out of range
     * @throws InsufficientLeaseException if even the longest lease is too short
     */
    public static Duration smallestLeaseFor(Duration minWorkBudget) {
        long seconds = checkedBudgetNanos(minWorkBudget) / CERTAIN_NANOS_PER_SECOND + 1;
        if (seconds > Protocol.MAX_LEASE_SECONDS) {
            throw new InsufficientLeaseException("No lease can cover a min work budget of "
                    + Durations.describe(minWorkBudget) + ": the longest is " + Protocol.MAX_LEASE_SECONDS
                    + " s, less 1% for clock drift. Split the work into smaller steps");
        }
        return Duration.ofSeconds(seconds);
    }

    /**
     * A copy that waits this long, rounded up to whole seconds. Zero is one attempt that never queues.
     *
     * @throws UnsupportedDurationException unless it is 0 to 255 s
     */
    public LockRequest withMaxWait(Duration maxWait) {
        int seconds = Durations.checkedSeconds("maxWait", maxWait, 0, Protocol.MAX_WAIT_SECONDS);
        return new LockRequest(keys, wireKeys, budgetNanos, seconds, leaseSeconds);
    }

    /**
     * A copy with this lease, rounded up to whole seconds. The server frees the keys when it ends.
     *
     * @throws UnsupportedDurationException unless it is 1 to 250 s
     */
    public LockRequest withLease(Duration lease) {
        int seconds = Durations.checkedSeconds("lease", lease, 1, Protocol.MAX_LEASE_SECONDS);
        return new LockRequest(keys, wireKeys, budgetNanos, waitSeconds, seconds);
    }

    /**
     * Checks that the lease can cover the budget, as every acquire does first. The two are set one at a time, so
     * neither setter can.
     *
     * @throws InsufficientLeaseException if it cannot
     */
    public void checkLeaseCoversBudget() {
        if (slackNanos() <= 0) {
            Duration needed = smallestLeaseFor(minWorkBudget());
            throw new InsufficientLeaseException("A lease of " + leaseSeconds
                    + " s, less 1% for clock drift, cannot cover"
                    + " the min work budget of " + Durations.describe(minWorkBudget()) + " for " + describeKeys()
                    + ". Raise the lease to at least " + Durations.describe(needed) + ", or lower the budget");
        }
    }

    /** The keys, without repeats and sorted by their UTF-8 bytes. */
    public List<String> keys() {
        return keys;
    }

    public Duration minWorkBudget() {
        return Duration.ofNanos(budgetNanos);
    }

    /** In whole seconds. */
    public Duration maxWait() {
        return Duration.ofSeconds(waitSeconds);
    }

    /** In whole seconds. */
    public Duration lease() {
        return Duration.ofSeconds(leaseSeconds);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LockRequest that
                && keys.equals(that.keys)
                && budgetNanos == that.budgetNanos
                && waitSeconds == that.waitSeconds
                && leaseSeconds == that.leaseSeconds;
    }

    @Override
    public int hashCode() {
        return Objects.hash(keys, budgetNanos, waitSeconds, leaseSeconds);
    }

    @Override
    public String toString() {
        return "LockRequest[" + describeKeys() + ", maxWait " + waitSeconds + " s, lease " + leaseSeconds
                + " s, budget " + Durations.describe(minWorkBudget()) + "]";
    }

    List<LockKey> wireKeys() {
        return wireKeys;
    }

    int waitSeconds() {
        return waitSeconds;
    }

    int leaseSeconds() {
        return leaseSeconds;
    }

    long budgetNanos() {
        return budgetNanos;
    }

    long certainLeaseNanos() {
        return leaseSeconds * CERTAIN_NANOS_PER_SECOND;
    }

    /** How much of the lease may be gone when the caller gets the ticket. */
    long slackNanos() {
        return certainLeaseNanos() - budgetNanos;
    }

    String describeKeys() {
        String first = "'" + Printable.of(keys.get(0)) + "'";
        return keys.size() == 1 ? "key " + first : keys.size() + " keys starting with " + first;
    }

    private static LockRequest withDefaults(List<String> keys, List<LockKey> wireKeys, Duration budget) {
        return new LockRequest(keys, wireKeys, checkedBudgetNanos(budget), (int) DEFAULT_MAX_WAIT.toSeconds(), (int)
                DEFAULT_LEASE.toSeconds());
    }

    private static long checkedBudgetNanos(Duration budget) {
        Durations.checkedSeconds("min work budget", budget, 0, Protocol.MAX_LEASE_SECONDS);
        return budget.toNanos();
    }

    private static LockKey wireKey(@Nullable String key) {
        if (key == null) {
            throw new InvalidLockKeyException("A lock key is null");
        }
        try {
            return LockKey.of(key);
        } catch (IllegalArgumentException e) {
            throw new InvalidLockKeyException("'" + Printable.of(key) + "' cannot be a lock key: " + e.getMessage()
                    + ". Use 1 to " + Protocol.MAX_KEY_BYTES + " bytes of UTF-8 without white space");
        }
    }
}
