package dev.ticketlock.spring.internal.reactive;

import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.internal.Hold;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.LockPlan;
import dev.ticketlock.spring.internal.LockScope;
import dev.ticketlock.spring.internal.freshreads.StaleSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * One subscription to a locked method. It travels down the Reactor context, as a blocking scope does down the thread.
 * Transactions keep holds of their own, so closing the scope on a cancel frees the key only once they have ended.
 */
final class LockedSubscription {
    private final @Nullable LockedSubscription outer;
    private final LockPlan plan;
    private final OpenTransactions transactions;
    private final CompletableFuture<Optional<LockScope>> opening;
    private final AtomicBoolean closed = new AtomicBoolean();
    /** The subscriber until it cancels, and the thread that is subscribing to the body, which no cancel can stop. */
    private final AtomicInteger users = new AtomicInteger(1);

    private volatile List<Hold> holds = List.of();
    private volatile boolean cancelled;

    LockedSubscription(
            LockEngine engine, LockPlan plan, List<String> keys, ContextView context, OpenTransactions transactions) {
        this.outer = context.getOrDefault(LockedSubscription.class, null);
        this.plan = plan;
        this.transactions = transactions;
        transactions.requireGuarded(plan);
        List<Hold> held = new ArrayList<>(transactions.holds());
        innermostFirst(context).forEach(subscription -> held.addAll(subscription.holds));
        this.opening = engine.openAsync(plan, keys, held.stream().distinct().toList());
    }

    /** The locked subscriptions that surround this point of a pipeline. */
    static List<LockedSubscription> innermostFirst(ContextView context) {
        List<LockedSubscription> all = new ArrayList<>();
        for (LockedSubscription next = context.getOrDefault(LockedSubscription.class, null);
                next != null;
                next = next.outer) {
            all.add(next);
        }
        return all;
    }

    /** Ties a transaction that has begun in the body to the lock. */
    void guard(GuardedTransaction transaction) {
        for (Hold hold : holds) {
            // Work that ignores a cancel must not commit without the lock. Work begun after a normal end is not ours.
            if (!transaction.enlist(hold) && cancelled) {
                transaction.refuseCommit(hold);
            }
        }
    }

    Flux<Object> run(Flux<Object> body) {
        return Mono.fromFuture(opening, true)
                .flatMapMany(granted -> granted.map(scope -> under(scope, body)).orElseGet(Flux::empty))
                .doFinally(signal -> end());
    }

    private Flux<Object> under(LockScope scope, Flux<Object> body) {
        holds = scope.holds();
        Flux<Object> work = Flux.defer(() -> {
                    joinCallersTransactions(scope);
                    return body;
                })
                .contextWrite(
                        context -> context.put(LockedSubscription.class, this).put(Ticket.class, scope.ticket()));
        return Flux.from(subscriber -> subscribeUnlessCancelled(work, subscriber))
                .onErrorResume(failure -> close(scope, failure).then(Mono.error(failure)))
                .concatWith(Mono.defer(() -> close(scope, null)).then(Mono.empty()));
    }

    private void joinCallersTransactions(LockScope scope) {
        List<GuardedTransaction> joined = transactions.joinedBy(plan);
        if (plan.freshReads()
                && scope.acquired() != null
                && joined.stream().anyMatch(GuardedTransaction::keepsSnapshot)) {
            throw StaleSnapshot.refusal(plan);
        }
        joined.forEach(transaction -> holds.forEach(transaction::enlist));
    }

    private void subscribeUnlessCancelled(Flux<Object> work, Subscriber<? super Object> subscriber) {
        if (users.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            Flux.never().subscribe(subscriber);
            return;
        }
        try {
            work.subscribe(subscriber);
        } finally {
            leave();
        }
    }

    private Mono<Void> close(LockScope scope, @Nullable Throwable failure) {
        return closed.compareAndSet(false, true) ? Mono.fromFuture(scope.close(failure), true) : Mono.empty();
    }

    private void end() {
        cancelled = !closed.get();
        opening.cancel(false);
        leave();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing with a failure cannot fail.
    private void leave() {
        if (users.decrementAndGet() == 0 && cancelled) {
            // Also catches a grant that came too late to be withdrawn, and too late to be delivered.
            opening.thenAccept(granted ->
                    granted.ifPresent(scope -> close(scope, new CancellationException("The subscriber cancelled"))));
        }
    }
}
