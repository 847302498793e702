package dev.ticketlock.spring.internal;

import dev.ticketlock.client.InsufficientLeaseException;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.UnsupportedDurationException;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.spring.LockOptions;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;

/** The application's settings, and the rules by which they complete a lock's own options. */
public record LockDefaults(
        String keyPrefix,
        Duration maxWait,
        Duration lease,
        Duration minWorkBudget,
        Duration commitMargin,
        boolean fenced) {
    public static final LockDefaults STANDARD = new LockDefaults(
            "",
            LockRequest.DEFAULT_MAX_WAIT,
            LockRequest.DEFAULT_LEASE,
            Duration.ofSeconds(5),
            Duration.ofMillis(250),
            false);

    private static final Duration MAX_LEASE = Duration.ofSeconds(Protocol.MAX_LEASE_SECONDS);

    /** Part of a lease is gone when the grant arrives. */
    private static final Duration SPARE = Duration.ofSeconds(2);

    /** The client owns the ranges and the rounding, and applies them to any request. */
    private static final LockRequest SAMPLE = LockRequest.of("sample", Duration.ZERO);

    public LockDefaults withKeyPrefix(String prefix) {
        return new LockDefaults(prefix, maxWait, lease, minWorkBudget, commitMargin, fenced);
    }

    /** Throws {@link dev.ticketlock.client.LockException} if a value is out of range, or no grant could satisfy them all. */
    LockPlan plan(
            String origin,
            LockOptions options,
            boolean skipIfLocked,
            @Nullable TransactionAttribute transaction,
            @Nullable TransactionManager manager) {
        if (!options.name().isEmpty()) {
            Keys.check(options.name());
        }
        Duration holdAtLeast = options.holdAtLeast();
        if (holdAtLeast.isNegative() || holdAtLeast.compareTo(MAX_LEASE) > 0) {
            throw new UnsupportedDurationException("holdAtLeast must be 0 to " + MAX_LEASE.toSeconds()
                    + " s, the longest lease, but is " + holdAtLeast);
        }
        Duration ownBudget = options.minWorkBudget();
        Duration budget = ownBudget != null ? ownBudget : budgetFor(transaction, manager);
        Duration wait = Objects.requireNonNullElse(options.maxWait(), skipIfLocked ? Duration.ZERO : maxWait);
        return new LockPlan(
                options.name(),
                origin,
                SAMPLE.withMaxWait(wait).maxWait(),
                leaseFor(options.lease(), budget, holdAtLeast),
                budget,
                ownBudget != null,
                holdAtLeast,
                skipIfLocked,
                fenced || options.fenced(),
                options.freshReads(),
                transaction,
                manager);
    }

    private Duration budgetFor(@Nullable TransactionAttribute transaction, @Nullable TransactionManager manager) {
        int timeout = transaction == null ? TransactionDefinition.TIMEOUT_DEFAULT : transaction.getTimeout();
        if (timeout == TransactionDefinition.TIMEOUT_DEFAULT
                && manager instanceof AbstractPlatformTransactionManager platform) {
            timeout = platform.getDefaultTimeout();
        }
        return timeout > 0 ? commitMargin.plusSeconds(timeout) : minWorkBudget;
    }

    private Duration leaseFor(@Nullable Duration ownLease, Duration budget, Duration holdAtLeast) {
        Duration forBudget = LockRequest.smallestLeaseFor(budget);
        Duration forCommit = LockRequest.smallestLeaseFor(commitMargin);
        if (ownLease == null) {
            Duration needed = max(max(forBudget, forCommit), holdAtLeast).plus(SPARE);
            return SAMPLE.withLease(max(lease, needed.compareTo(MAX_LEASE) > 0 ? MAX_LEASE : needed))
                    .lease();
        }
        Duration rounded = SAMPLE.withLease(ownLease).lease();
        requireCover(rounded, forBudget, "the min work budget", budget);
        requireCover(rounded, forCommit, "ticketlock.commit-margin", commitMargin);
        requireCover(rounded, holdAtLeast, "holdAtLeast", holdAtLeast);
        return rounded;
    }

    private static void requireCover(Duration lease, Duration needed, String what, Duration value) {
        if (lease.compareTo(needed) < 0) {
            throw new InsufficientLeaseException("A lease of " + lease.toSeconds() + " s cannot cover " + what + " of "
                    + value.toMillis() + " ms. Raise the lease, leave it out, or lower " + what);
        }
    }

    private static Duration max(Duration one, Duration other) {
        return one.compareTo(other) >= 0 ? one : other;
    }
}
