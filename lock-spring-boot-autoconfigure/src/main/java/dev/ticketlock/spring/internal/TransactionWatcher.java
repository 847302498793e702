package dev.ticketlock.spring.internal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;

/** Reports one manager's transactions to the scopes on their thread. */
public final class TransactionWatcher implements TransactionExecutionListener {
    private final PlatformTransactionManager manager;

    private TransactionWatcher(PlatformTransactionManager manager) {
        this.manager = manager;
    }

    /** Starts to watch the object, if it is a blocking transaction manager that is not watched yet. */
    public static synchronized void attachTo(Object candidate) {
        if (candidate instanceof PlatformTransactionManager manager
                && candidate instanceof ConfigurableTransactionManager configurable) {
            // A copy, as other threads may be going through the manager's list.
            List<TransactionExecutionListener> listeners =
                    new ArrayList<>(configurable.getTransactionExecutionListeners());
            if (listeners.stream().noneMatch(TransactionWatcher.class::isInstance)) {
                listeners.add(new TransactionWatcher(manager));
                configurable.setTransactionExecutionListeners(listeners);
            }
        }
    }

    @Override
    public void afterBegin(TransactionExecution execution, @Nullable Throwable beginFailure) {
        if (beginFailure != null || !execution.isNewTransaction() || !(execution instanceof TransactionStatus status)) {
            return;
        }
        WatchedTransaction transaction = WatchedTransaction.watch(manager, status, status.isReadOnly());
        List<LockScope> scopes = BoundScopes.onThread();
        if (!scopes.isEmpty()) {
            scopes.forEach(transaction::relyOn);
            runGuards(transaction, scopes);
        }
    }

    /** Whatever is thrown from afterBegin leaks the connection, so a failure waits for the commit. */
    private static void runGuards(WatchedTransaction transaction, List<LockScope> scopes) {
        try {
            for (LockEngine engine :
                    scopes.stream().map(LockScope::engine).distinct().toList()) {
                engine.guards().forEach(guard -> guard.afterBegin(transaction, scopes));
            }
        } catch (RuntimeException | Error e) {
            RuntimeException failure =
                    e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
            transaction.veto(failure);
            scopes.forEach(scope -> scope.noteGuardFailure(failure));
        }
    }

    @Override
    public void beforeCommit(TransactionExecution execution) {
        WatchedTransaction transaction = WatchedTransaction.find(execution);
        if (transaction != null) {
            transaction.commit();
        }
    }

    @Override
    public void beforeRollback(TransactionExecution execution) {
        WatchedTransaction transaction = WatchedTransaction.find(execution);
        if (transaction != null) {
            transaction.rollBack();
        }
    }

    @Override
    public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
        end(execution, TransactionSynchronization.STATUS_COMMITTED, failure);
    }

    @Override
    public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
        end(execution, TransactionSynchronization.STATUS_ROLLED_BACK, failure);
    }

    private static void end(TransactionExecution execution, int outcome, @Nullable Throwable failure) {
        WatchedTransaction transaction = WatchedTransaction.find(execution);
        if (transaction != null) {
            transaction.complete(failure == null ? outcome : TransactionSynchronization.STATUS_UNKNOWN, failure);
            transaction.forget();
        }
    }
}
