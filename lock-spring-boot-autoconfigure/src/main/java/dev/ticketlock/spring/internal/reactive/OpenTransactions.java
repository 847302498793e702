package dev.ticketlock.spring.internal.reactive;

import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.ticketlock.spring.internal.Hold;
import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.internal.LockPlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** The guarded transactions of a Reactor context, suspended ones included, outermost first. */
final class OpenTransactions {
    private static final OpenTransactions NONE = new OpenTransactions(null);

    private final @Nullable TransactionSynchronizationManager spring;
    private final List<GuardedTransaction> open = new CopyOnWriteArrayList<>();

    private OpenTransactions(@Nullable TransactionSynchronizationManager spring) {
        this.spring = spring;
    }

    static Mono<OpenTransactions> find() {
        return TransactionSynchronizationManager.forCurrentTransaction()
                .map(OpenTransactions::in)
                .onErrorReturn(NoTransactionException.class, NONE);
    }

    private static OpenTransactions in(TransactionSynchronizationManager spring) {
        return spring.getResource(OpenTransactions.class) instanceof OpenTransactions known
                ? known
                : new OpenTransactions(spring);
    }

    void add(GuardedTransaction transaction) {
        if (spring != null) {
            open.add(transaction);
            if (!spring.hasResource(OpenTransactions.class)) {
                spring.bindResource(OpenTransactions.class, this);
            }
        }
    }

    /** What earlier calls have left locked until these transactions end. */
    List<Hold> holds() {
        return open.stream()
                .flatMap(transaction -> transaction.holds().stream())
                .toList();
    }

    void requireGuarded(LockPlan plan) {
        if (spring != null && spring.isActualTransactionActive() && open.isEmpty()) {
            throw new LockConfigurationException(
                    plan.origin() + " is called inside a reactive transaction that no R2dbcTransactionManager bean"
                            + " began, so its lock could not be held until that commits",
                    "Take the lock outside that transaction, or declare the R2dbcTransactionManager as a bean");
        }
    }

    /** The transactions that the method's body will run in: the innermost of each manager, unless it is suspended. */
    List<GuardedTransaction> joinedBy(LockPlan plan) {
        if (spring == null || !spring.isActualTransactionActive()) {
            return List.of();
        }
        Map<Object, GuardedTransaction> innermost = new HashMap<>();
        open.forEach(transaction -> innermost.put(transaction.manager(), transaction));
        TransactionDefinition own = plan.transaction();
        if (own != null
                && (own.getPropagationBehavior() == PROPAGATION_REQUIRES_NEW
                        || own.getPropagationBehavior() == PROPAGATION_NOT_SUPPORTED)) {
            innermost.remove(plan.transactionManager());
        }
        return innermost.values().stream()
                .filter(transaction -> !transaction.hasEnded())
                .toList();
    }

    /** Called once Spring is done with a transaction, after its after-commit listeners. */
    void remove(GuardedTransaction transaction) {
        open.remove(transaction);
    }
}
