package dev.ticketlock.spring.internal;

import dev.ticketlock.client.InsufficientLeaseException;
import dev.ticketlock.client.LockIndeterminateException;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Gets the keys for one call. The rules for re-entry, retries and skipping are here, for every kind of caller. */
final class Acquisition {
    private final LockEngine engine;
    private final LockPlan plan;
    private final List<String> keys;
    private final List<Hold> held;
    private final List<Hold> holds = new ArrayList<>(1);
    private final long startedAtNanos = System.nanoTime();
    private Traces traces = Traces.NONE;

    /** @param held what the caller holds already */
    Acquisition(LockEngine engine, LockPlan plan, List<String> keys, List<Hold> held) {
        this.engine = engine;
        this.plan = plan;
        this.keys = keys;
        this.held = held;
    }

    /** Waits on this thread. Returns null if the call is to be skipped. */
    @Nullable
    LockScope await() {
        LockRequest request = begin();
        if (request == null) {
            return scope(null);
        }
        while (true) {
            Ticket ticket;
            try {
                ticket = engine.client().acquire(request);
            } catch (RuntimeException | Error failure) {
                request = retry(request, failure);
                if (request != null) {
                    continue;
                }
                if (giveUp(failure)) {
                    return null;
                }
                if (failure instanceof LockTimeoutException timeout) {
                    throw withHeldKeys(timeout);
                }
                throw failure;
            }
            return scope(ticket);
        }
    }

    /** Like {@link #await}, without blocking. Cancelling the future withdraws the request. */
    CompletableFuture<Optional<LockScope>> start() {
        CompletableFuture<Optional<LockScope>> result = new CompletableFuture<>();
        try {
            LockRequest request = begin();
            if (request == null) {
                deliver(null, result);
            } else {
                attempt(request, result);
            }
        } catch (RuntimeException failure) {
            result.completeExceptionally(failure);
        }
        return result;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // every outcome goes to the result
    private void attempt(LockRequest request, CompletableFuture<Optional<LockScope>> result) {
        CompletableFuture<Ticket> pending = engine.client().acquireAsync(request);
        result.whenComplete((scope, failure) -> pending.cancel(false));
        pending.whenComplete((ticket, thrown) -> {
            if (thrown == null) {
                deliver(ticket, result);
                return;
            }
            Throwable failure = unwrap(thrown);
            LockRequest next = result.isDone() ? null : retry(request, failure);
            if (next != null) {
                attempt(next, result);
            } else if (giveUp(failure)) {
                result.complete(Optional.empty());
            } else {
                result.completeExceptionally(
                        failure instanceof LockTimeoutException timeout ? withHeldKeys(timeout) : failure);
            }
        });
    }

    /** The failure itself, where a dependent stage has wrapped it. */
    static Throwable unwrap(Throwable thrown) {
        Throwable cause = thrown.getCause();
        return thrown instanceof CompletionException && cause != null ? cause : thrown;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // closing with a failure cannot fail
    private void deliver(@Nullable Ticket ticket, CompletableFuture<Optional<LockScope>> result) {
        try {
            LockScope scope = scope(ticket);
            if (!result.complete(Optional.of(scope))) {
                scope.close(new CancellationException("The caller stopped waiting"));
            }
        } catch (RuntimeException failure) {
            result.completeExceptionally(failure);
        }
    }

    /** Re-enters what is held, and returns the request for the other keys, if there are any. */
    private @Nullable LockRequest begin() {
        List<String> missing = held.isEmpty() ? keys : reenter();
        if (missing.isEmpty()) {
            return null;
        }
        LockRequest request;
        try {
            requireTimeOnReentered();
            request = LockRequest.of(missing, plan.minWorkBudget())
                    .withMaxWait(plan.maxWait())
                    .withLease(plan.lease());
        } catch (RuntimeException failure) {
            holds.forEach(Hold::release);
            throw failure;
        }
        engine.runningWork().begin();
        traces = Traces.start(engine.listeners(), plan, request.keys());
        return request;
    }

    private List<String> reenter() {
        List<String> missing = new ArrayList<>(keys);
        for (Hold hold : held) {
            if (hold.belongsTo(engine) && hold.keys().stream().anyMatch(missing::contains) && hold.retain()) {
                holds.add(hold);
                missing.removeAll(hold.keys());
            }
        }
        return missing;
    }

    private void requireTimeOnReentered() {
        for (Hold hold : holds) {
            hold.requireTime(plan.explicitBudget() ? plan.minWorkBudget() : Duration.ZERO, plan);
        }
    }

    /** After either failure the caller holds nothing and the body has not run, so to ask again is safe. */
    private @Nullable LockRequest retry(LockRequest request, Throwable failure) {
        if (!(failure instanceof LockIndeterminateException || failure instanceof InsufficientLeaseException)) {
            return null;
        }
        long secondsLeft =
                plan.maxWait().minusNanos(System.nanoTime() - startedAtNanos).toSeconds();
        return secondsLeft >= 1 ? request.withMaxWait(Duration.ofSeconds(secondsLeft)) : null;
    }

    /** Returns whether the failure only means that the call is skipped. */
    private boolean giveUp(Throwable failure) {
        boolean skipped = plan.skipIfLocked() && failure instanceof LockTimeoutException;
        holds.forEach(Hold::release);
        traces.tell(trace -> trace.notAcquired(failure, skipped));
        engine.runningWork().end();
        return skipped;
    }

    private LockTimeoutException withHeldKeys(LockTimeoutException timeout) {
        if (held.isEmpty()) {
            return timeout;
        }
        List<String> heldKeys =
                held.stream().flatMap(hold -> hold.keys().stream()).distinct().toList();
        return new LockTimeoutException(
                timeout.getMessage() + ". This caller already holds " + Keys.describe(heldKeys)
                        + ", and callers that nest locks in different orders deadlock:"
                        + " name all the keys in the outermost lock",
                timeout);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // closing with a failure cannot fail
    private LockScope scope(@Nullable Ticket ticket) {
        // Waiting for the new keys used up time on the old ones.
        InsufficientLeaseException lapsed = null;
        try {
            requireTimeOnReentered();
        } catch (InsufficientLeaseException e) {
            lapsed = e;
        }
        Hold acquired = null;
        if (ticket != null) {
            acquired = new Hold(engine, plan, ticket, traces);
            holds.add(0, acquired);
            traces.tell(trace -> trace.acquired(ticket));
        }
        LockScope scope = new LockScope(engine, plan, keys, acquired, holds, traces);
        if (lapsed != null) {
            scope.close(lapsed);
            throw lapsed;
        }
        holds.forEach(hold -> hold.keepAtLeast(plan.holdAtLeast()));
        return scope;
    }
}
