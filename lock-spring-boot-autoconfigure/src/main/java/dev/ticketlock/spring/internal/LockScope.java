package dev.ticketlock.spring.internal;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.client.LeaseOverrunException;
import dev.ticketlock.client.Ticket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One locked call, from the moment it has all its keys. It is not tied to a thread. */
public final class LockScope {
    private static final CompletableFuture<Void> CLOSED = CompletableFuture.completedFuture(null);

    private final LockEngine engine;
    private final LockPlan plan;
    private final List<String> keys;
    private final @Nullable Hold acquired;
    private final List<Hold> holds;
    private final Traces traces;
    private final AtomicBoolean open = new AtomicBoolean(true);
    private volatile @Nullable Throwable guardFailure;

    LockScope(
            LockEngine engine,
            LockPlan plan,
            List<String> keys,
            @Nullable Hold acquired,
            List<Hold> holds,
            Traces traces) {
        this.engine = engine;
        this.plan = plan;
        this.keys = keys;
        this.acquired = acquired;
        this.holds = holds;
        this.traces = traces;
    }

    public LockPlan plan() {
        return plan;
    }

    /** All that the call named, as they are on the wire. */
    public List<String> keys() {
        return keys;
    }

    /** The keys that this call had to acquire; null if it held them all already. */
    public @Nullable Hold acquired() {
        return acquired;
    }

    /** The acquired one first, then those that the call re-entered. */
    public List<Hold> holds() {
        return holds;
    }

    public Ticket ticket() {
        return holds.get(0).ticket();
    }

    /**
     * Ends the call without blocking. Only the first close counts.
     *
     * @param failure what the call ended with; our own failures are added to it as suppressed
     * @return completes within 5 s; with a {@link LeaseOverrunException} only if the call had not failed
     */
    public CompletableFuture<Void> close(@Nullable Throwable failure) {
        if (!open.getAndSet(false)) {
            return CLOSED;
        }
        traces.tell(trace -> trace.finished(failure));
        Throwable ours = guardFailure;
        if (failure != null && ours != null && !ours.equals(failure) && !ours.equals(failure.getCause())) {
            failure.addSuppressed(ours);
        }
        CompletableFuture<Void> closed = CLOSED;
        for (Hold hold : holds) {
            if (failure != null) {
                hold.explainCommitFailure(failure);
            }
            CompletableFuture<@Nullable LeaseOverrunException> verdict =
                    hold.leave(!(failure instanceof LeaseExpiredException));
            if (verdict != null) {
                closed = closed.thenAcceptBoth(verdict, (ignored, overrun) -> report(overrun, failure));
            }
        }
        return closed;
    }

    private static void report(@Nullable LeaseOverrunException overrun, @Nullable Throwable failure) {
        if (overrun == null) {
            return;
        }
        if (failure == null) {
            throw overrun;
        }
        failure.addSuppressed(overrun);
    }

    /** A guard failed as a transaction began. If the body then fails too, this is probably why. */
    void noteGuardFailure(Throwable failure) {
        guardFailure = failure;
    }

    LockEngine engine() {
        return engine;
    }

    Traces traces() {
        return traces;
    }
}
