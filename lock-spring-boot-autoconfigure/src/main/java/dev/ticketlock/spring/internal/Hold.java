package dev.ticketlock.spring.internal;

import dev.ticketlock.client.InsufficientLeaseException;
import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.client.LeaseOverrunException;
import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.client.Ticket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One ticket, shared by the scopes and transactions that rely on it. The last of them to leave gives it back. */
public final class Hold {
    private static final Logger log = LoggerFactory.getLogger(Hold.class);

    /** Whether a commit made under this ticket may still land. */
    private enum Doubt {
        NONE,
        /** The latest transaction failed to commit, and the exception that ends the call may yet show a refusal. */
        UNEXPLAINED,
        LASTING
    }

    private final LockEngine engine;
    private final LockPlan plan;
    private final Ticket ticket;
    private final Traces traces;
    private final long grantedAtNanos = System.nanoTime();
    private final AtomicInteger users = new AtomicInteger(1);
    private final AtomicLong keepNanos = new AtomicLong();
    private final AtomicReference<Doubt> doubt = new AtomicReference<>(Doubt.NONE);
    private volatile boolean hadWritingTransaction;

    Hold(LockEngine engine, LockPlan plan, Ticket ticket, Traces traces) {
        this.engine = engine;
        this.plan = plan;
        this.ticket = ticket;
        this.traces = traces;
    }

    public Ticket ticket() {
        return ticket;
    }

    /** As they are on the wire. */
    public List<String> keys() {
        return ticket.keys();
    }

    /** That of the call which acquired the ticket. */
    public LockPlan plan() {
        return plan;
    }

    /** Whether it has this key, spelled as in the application or as on the wire. */
    public boolean covers(String key) {
        return keys().contains(Keys.forWire(engine.defaults().keyPrefix() + key)) || keys().contains(key);
    }

    /** Adds a user, who must {@link #release}. Returns false if the ticket was already given back. */
    public boolean retain() {
        return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    /** Removes a user. It neither waits nor throws. */
    @SuppressWarnings("FutureReturnValueIgnored") // there is no verdict for a user that cannot fail
    public void release() {
        leave(false);
    }

    /** A transaction began under this ticket, or was joined by a call that holds it. */
    public void transactionBegan(boolean readOnly) {
        if (!readOnly) {
            hadWritingTransaction = true;
        }
        doubt.compareAndSet(Doubt.UNEXPLAINED, Doubt.LASTING);
    }

    /** Throws {@link LeaseExpiredException} if the commit might not end within the lease. */
    public void checkBeforeCommit() {
        Duration remaining = ticket.remaining();
        Duration margin = engine.defaults().commitMargin();
        if (remaining.isZero() || remaining.compareTo(margin) < 0) {
            traces.tell(LockTrace::commitRefused);
            throw new LeaseExpiredException(
                    "The transaction was rolled back: " + describeLease() + ", and a commit needs " + margin.toMillis()
                            + " ms (ticketlock.commit-margin). Raise the lease or shorten the work");
        }
    }

    /** A commit failed after its check. Unless the database clearly refused it, the ticket is left to expire. */
    public void commitFailed(@Nullable Throwable cause) {
        if (!CommitFailures.isClearRefusal(cause)) {
            doubt.updateAndGet(before -> before == Doubt.NONE ? Doubt.UNEXPLAINED : Doubt.LASTING);
        }
    }

    /** Spring does not tell its callbacks why a commit failed, but the exception passes through the scope. */
    void explainCommitFailure(Throwable failure) {
        if (doubt.get() == Doubt.UNEXPLAINED
                && CommitFailures.cameFromCommit(failure)
                && CommitFailures.isClearRefusal(failure)) {
            doubt.compareAndSet(Doubt.UNEXPLAINED, Doubt.NONE);
        }
    }

    /** Two applications in one JVM are two holders, even on one thread. */
    boolean belongsTo(LockEngine other) {
        return engine.client() == other.client();
    }

    void keepAtLeast(Duration time) {
        if (!time.isZero()) {
            keepNanos.accumulateAndGet(time.toNanos(), Math::max);
        }
    }

    /** Throws {@link InsufficientLeaseException} if the lease is over, or has less than this left. */
    void requireTime(Duration budget, LockPlan caller) {
        Duration remaining = ticket.remaining();
        if (remaining.isZero() || remaining.compareTo(budget) < 0) {
            throw new InsufficientLeaseException(caller.origin() + " did not run: " + describeLease()
                    + (budget.isZero() ? "" : ", and it needs " + budget.toMillis() + " ms")
                    + ". Raise the lease in " + plan.origin());
        }
    }

    /**
     * Removes a user.
     *
     * @param mayFail whether the user could report an overrun to its caller
     * @return null if all is well; otherwise the server's verdict on an overrun, which takes at most 5 s
     */
    @Nullable
    CompletableFuture<@Nullable LeaseOverrunException> leave(boolean mayFail) {
        if (users.decrementAndGet() > 0) {
            return null;
        }
        try {
            boolean inDoubt = doubt.get() != Doubt.NONE;
            traces.tell(trace -> trace.letGo(inDoubt));
            if (inDoubt) {
                log.warn("A commit failed and may still land, so the lock is left to expire: {}", describeLease());
                return null;
            }
            if (ticket.remaining().isZero()) {
                // A writing transaction had its own check, and to fail after its commit would invite a repeat.
                boolean fails = mayFail && !hadWritingTransaction;
                CompletableFuture<@Nullable LeaseOverrunException> verdict = releaseLate(fails);
                return fails ? verdict : null;
            }
            releaseWhenDue();
            return null;
        } finally {
            engine.runningWork().end();
        }
    }

    private void releaseWhenDue() {
        long keep = keepNanos.get();
        long delay = keep == 0 ? 0 : keep - (System.nanoTime() - grantedAtNanos);
        if (delay > 0) {
            CompletableFuture.delayedExecutor(delay, TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(this::handOffRelease);
        } else {
            handOffRelease();
        }
    }

    private void handOffRelease() {
        try {
            ticket.close();
        } catch (RuntimeException e) {
            log.warn("Could not release {}; the lease will end by itself", Keys.describe(keys()), e);
        }
    }

    private CompletableFuture<@Nullable LeaseOverrunException> releaseLate(boolean reportedToCaller) {
        String message = "Part of the work ran without the lock: " + describeLease()
                + ". What it did is not undone. Raise the lease or shorten the work";
        return CompletableFuture.completedFuture(ticket)
                .thenCompose(Ticket::releaseAsync)
                .exceptionally(failure -> ReleaseResult.UNCONFIRMED)
                .<@Nullable LeaseOverrunException>thenApply(result -> {
                    if (result == ReleaseResult.RELEASED) {
                        return null;
                    }
                    traces.tell(LockTrace::overran);
                    if (!reportedToCaller) {
                        log.warn("A lock was released after its lease had ended: {}", describeLease());
                    }
                    return new LeaseOverrunException(message);
                });
    }

    private String describeLease() {
        return plan.origin() + " has held " + Keys.describe(keys()) + " for "
                + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - grantedAtNanos) + " ms, with "
                + ticket.remaining().toMillis() + " ms left of its "
                + plan.lease().toSeconds() + " s lease";
    }
}
