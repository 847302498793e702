package dev.ticketlock.spring.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.ResourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A physical transaction on this thread, with the tickets that it relies on. It keeps them until it completes, and
 * commits only while each has time left.
 */
public final class WatchedTransaction {
    private static final ThreadList<WatchedTransaction> TRANSACTIONS = new ThreadList<>();

    private enum State {
        ACTIVE,
        /** The last check passed, so the database may have been told to commit. */
        COMMITTING,
        ROLLING_BACK,
        COMPLETED
    }

    private final @Nullable PlatformTransactionManager manager;
    private final @Nullable TransactionStatus status;
    private final boolean readOnly;
    private final boolean synchronizes = TransactionSynchronizationManager.isSynchronizationActive();
    private final @Nullable Object resourceFactory;
    private final @Nullable Object resource;
    private final Set<Hold> holds = new LinkedHashSet<>();
    private final Map<Object, Object> attributes = new HashMap<>();
    private volatile State state = State.ACTIVE;
    private boolean synchronizationSuspended;
    /** The database has certainly committed it, or certainly rolled it back. */
    private boolean settled;

    private @Nullable RuntimeException veto;

    private WatchedTransaction(
            @Nullable PlatformTransactionManager manager, @Nullable TransactionStatus status, boolean readOnly) {
        this.manager = manager;
        this.status = status;
        this.readOnly = readOnly;
        this.resourceFactory = manager instanceof ResourceTransactionManager owner ? owner.getResourceFactory() : null;
        this.resource = resourceFactory == null ? null : TransactionSynchronizationManager.getResource(resourceFactory);
    }

    /** Outermost first, with those that are suspended or completing. */
    public static List<WatchedTransaction> onThread() {
        TRANSACTIONS.removeIf(WatchedTransaction::isGone);
        return TRANSACTIONS.get();
    }

    /** Null if the manager is not a bean; such a transaction is seen only once a locked call joins it. */
    public @Nullable PlatformTransactionManager manager() {
        return manager;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    /** Whether work on this thread now goes into this transaction. */
    public boolean isCurrent() {
        if (state != State.ACTIVE) {
            return false;
        }
        // Another manager's transaction suspends our synchronization, but leaves our connection in use.
        return (resourceFactory != null && resource != null)
                ? TransactionSynchronizationManager.getResource(resourceFactory) == resource
                : !synchronizationSuspended;
    }

    /** For the guards' own use. */
    public Map<Object, Object> attributes() {
        return attributes;
    }

    public Collection<Hold> holds() {
        return holds;
    }

    static WatchedTransaction watch(
            @Nullable PlatformTransactionManager manager, @Nullable TransactionStatus status, boolean readOnly) {
        WatchedTransaction transaction = new WatchedTransaction(manager, status, readOnly);
        if (transaction.synchronizes) {
            TransactionSynchronizationManager.registerSynchronization(transaction.new Callbacks());
        }
        TRANSACTIONS.removeIf(WatchedTransaction::isGone);
        TRANSACTIONS.add(transaction);
        return transaction;
    }

    static @Nullable WatchedTransaction find(Object status) {
        for (WatchedTransaction transaction : TRANSACTIONS.get()) {
            if (transaction.status == status) {
                return transaction;
            }
        }
        return null;
    }

    /** The caller's transactions in which the body of this call will run. */
    static List<WatchedTransaction> joinedBy(LockPlan plan) {
        if (TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive()
                && onThread().stream().noneMatch(known -> known.synchronizes && !known.synchronizationSuspended)) {
            watch(null, null, TransactionSynchronizationManager.isCurrentTransactionReadOnly());
        }
        List<WatchedTransaction> all = onThread();
        if (all.isEmpty()) {
            return all;
        }
        List<WatchedTransaction> joined = new ArrayList<>(all);
        joined.removeIf(transaction -> !transaction.isCurrent() || transaction.willBeSuspendedBy(plan));
        return joined;
    }

    private boolean willBeSuspendedBy(LockPlan plan) {
        TransactionDefinition own = plan.transaction();
        return own != null
                && manager != null
                && manager == plan.transactionManager()
                && (own.getPropagationBehavior() == TransactionDefinition.PROPAGATION_REQUIRES_NEW
                        || own.getPropagationBehavior() == TransactionDefinition.PROPAGATION_NOT_SUPPORTED);
    }

    /** Whether it is over, and the body of this call would still use its JDBC connection. */
    boolean lingersFor(LockPlan plan) {
        return settled
                && resourceFactory instanceof DataSource
                && TransactionSynchronizationManager.getResource(resourceFactory) == resource
                && !willBeSuspendedBy(plan);
    }

    @Nullable
    Object resource() {
        return resource;
    }

    void relyOn(LockScope scope) {
        for (Hold hold : scope.holds()) {
            if (!holds.contains(hold) && hold.retain()) {
                holds.add(hold);
                hold.transactionBegan(readOnly);
            }
        }
    }

    void veto(RuntimeException failure) {
        veto = failure;
    }

    /** The last step before the database is told to commit. */
    void commit() {
        boolean doomed = status != null && status.isRollbackOnly();
        check(!doomed && !readOnly && defersWrites());
        state = doomed ? State.ROLLING_BACK : State.COMMITTING;
    }

    void rollBack() {
        state = State.ROLLING_BACK;
    }

    /** An ORM writes during its commit unless it has flushed. Plain JDBC has nothing left to write by now. */
    private boolean defersWrites() {
        return resourceFactory != null && !(resourceFactory instanceof DataSource);
    }

    private void check(boolean flushFirst) {
        if (holds.isEmpty()) {
            return;
        }
        try {
            if (veto != null) {
                throw veto;
            }
            if (flushFirst && status != null) {
                status.flush();
            }
            holds.forEach(Hold::checkBeforeCommit);
        } catch (RuntimeException failure) {
            rollBack();
            // After a TransactionException Spring skips the rollback, and restoring auto-commit then commits the work.
            throw failure instanceof TransactionException
                    ? new TransientDataAccessResourceException("The transaction was rolled back: " + failure, failure)
                    : failure;
        }
    }

    /** Lets go of the tickets. Only the first call counts. */
    void complete(int outcome, @Nullable Throwable failure) {
        boolean abandoned = state == State.ACTIVE && outcome == TransactionSynchronization.STATUS_UNKNOWN;
        boolean mayStillLand = abandoned
                ? !holds.isEmpty() && !AbandonedWork.rollBack(resource)
                : state == State.COMMITTING && outcome != TransactionSynchronization.STATUS_COMMITTED;
        state = State.COMPLETED;
        for (Hold hold : holds) {
            if (mayStillLand && !readOnly) {
                hold.commitFailed(failure);
            }
            hold.release();
        }
        holds.clear();
    }

    /** Until now it had to stay listed: its after-completion callbacks look like a running transaction. */
    void forget() {
        TRANSACTIONS.remove(this);
    }

    private boolean isGone() {
        return status == null ? state == State.COMPLETED : status.isCompleted();
    }

    /** The manager's listener misses some endings, and comes too late for after-commit listeners that lock. */
    private final class Callbacks implements TransactionSynchronization {
        @Override
        public int getOrder() {
            return status == null ? Ordered.LOWEST_PRECEDENCE : Ordered.HIGHEST_PRECEDENCE;
        }

        @Override
        public void suspend() {
            synchronizationSuspended = true;
        }

        @Override
        public void resume() {
            synchronizationSuspended = false;
        }

        @Override
        public void beforeCommit(boolean readOnlyHint) {
            if (status == null) {
                commit();
            } else {
                // The other hooks are work too, and must not start without the lock.
                check(false);
            }
        }

        @Override
        public void afterCommit() {
            settled = true;
        }

        @Override
        public void afterCompletion(int outcome) {
            settled = outcome != STATUS_UNKNOWN;
            complete(outcome, null);
        }
    }
}
