package dev.ticketlock.spring.internal;

import dev.ticketlock.client.LeaseOverrunException;
import dev.ticketlock.client.Ticket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A locked call that acquires and runs its body on the calling thread: the one path of annotation and template. */
public final class ThreadBoundCall {
    /** What runs under the lock. */
    @FunctionalInterface
    public interface Body<E extends Throwable> {
        @Nullable
        Object run(Ticket ticket) throws E;
    }

    private final LockScope scope;

    private ThreadBoundCall(LockScope scope) {
        this.scope = scope;
    }

    /** Waits for the keys. Returns null if the call is to be skipped; otherwise the caller must run or close it. */
    public static @Nullable ThreadBoundCall enter(LockEngine engine, LockPlan plan, List<String> keys) {
        LockScope scope = new Acquisition(engine, plan, keys, BoundScopes.heldOnThread()).await();
        if (scope == null) {
            return null;
        }
        ThreadBoundCall call = new ThreadBoundCall(scope);
        try {
            call.joinTransactions();
        } catch (RuntimeException | Error failure) {
            call.close(failure);
            throw failure;
        }
        return call;
    }

    private void joinTransactions() {
        List<WatchedTransaction> joined = WatchedTransaction.joinedBy(scope.plan());
        for (ScopeGuard guard : scope.engine().guards()) {
            guard.beforeBody(scope, joined);
        }
        // A guard may have waited for the database.
        for (Hold hold : scope.holds()) {
            hold.requireTime(Duration.ZERO, scope.plan());
        }
        for (WatchedTransaction transaction : joined) {
            transaction.relyOn(scope);
        }
    }

    public LockScope scope() {
        return scope;
    }

    /**
     * Runs the body and ends the call, or if the body returns a stage, ends it when that completes.
     *
     * @param declaresStage whether the caller is known to accept a {@code CompletableFuture} for any stage
     */
    public <E extends Throwable> @Nullable Object run(Body<E> body, boolean declaresStage) throws E {
        Object result;
        try {
            result = runBound(body);
            DeferredTypes.refuseLazy(result, scope.plan());
        } catch (Throwable failure) {
            close(failure);
            throw failure;
        }
        if (result instanceof CompletionStage<?> stage) {
            CompletableFuture<@Nullable Object> copy = closeAfter(stage);
            return declaresStage || stage.getClass() == CompletableFuture.class ? copy : stage;
        }
        close(null);
        return result;
    }

    private <E extends Throwable> @Nullable Object runBound(Body<E> body) throws E {
        LeftoverWork leftovers = LeftoverWork.under(scope);
        BoundScopes.bind(scope);
        scope.traces().tell(LockTrace::bodyEntered);
        try (leftovers) {
            return body.run(scope.ticket());
        } finally {
            BoundScopes.unbind(scope);
            scope.traces().tell(LockTrace::bodyLeft);
        }
    }

    /** A caller's cancel or timeout does not stop the work, so it gets a copy, which cannot release early. */
    @SuppressWarnings("FutureReturnValueIgnored") // every outcome goes to the copy
    private CompletableFuture<@Nullable Object> closeAfter(CompletionStage<?> stage) {
        CompletableFuture<@Nullable Object> copy = new CompletableFuture<>();
        stage.whenComplete((value, failure) -> scope.close(failure == null ? null : Acquisition.unwrap(failure))
                .whenComplete((ignored, overrun) -> {
                    Throwable outcome = failure != null ? failure : overrun;
                    if (outcome == null) {
                        copy.complete(value);
                    } else {
                        copy.completeExceptionally(Acquisition.unwrap(outcome));
                    }
                }));
        return copy;
    }

    /** Ends the call. It waits for the server only if the lease may have run out. */
    public void close(@Nullable Throwable failure) {
        try {
            scope.close(failure).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof LeaseOverrunException overrun) {
                // It was made on the client's thread.
                overrun.fillInStackTrace();
                throw overrun;
            }
            throw e;
        }
    }
}
