package dev.ticketlock.spring.internal.reactive;

import io.r2dbc.spi.Batch;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionMetadata;
import io.r2dbc.spi.IsolationLevel;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.Statement;
import io.r2dbc.spi.TransactionDefinition;
import io.r2dbc.spi.ValidationDepth;
import io.r2dbc.spi.Wrapped;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.transaction.TransactionManager;
import reactor.core.publisher.Mono;

/** A manager's connection, which checks the leases as the very last thing before it commits. */
final class GuardedConnection implements Connection, Wrapped<Connection> {
    private record Begun(GuardedTransaction transaction, OpenTransactions among) {}

    private final TransactionManager manager;
    private final Connection target;
    private volatile @Nullable Begun begun;

    GuardedConnection(TransactionManager manager, Connection target) {
        this.manager = manager;
        this.target = target;
    }

    @Override
    public Publisher<Void> beginTransaction() {
        return Mono.from(target.beginTransaction()).then(watch(false, null));
    }

    @Override
    public Publisher<Void> beginTransaction(TransactionDefinition definition) {
        boolean readOnly = Boolean.TRUE.equals(definition.getAttribute(TransactionDefinition.READ_ONLY));
        return Mono.from(target.beginTransaction(definition))
                .then(watch(readOnly, definition.getAttribute(TransactionDefinition.ISOLATION_LEVEL)));
    }

    private Mono<Void> watch(boolean readOnly, @Nullable IsolationLevel declared) {
        return Mono.deferContextual(context -> OpenTransactions.find()
                .doOnNext(open -> {
                    GuardedTransaction transaction =
                            new GuardedTransaction(manager, readOnly, () -> keepsSnapshot(declared));
                    begun = new Begun(transaction, open);
                    open.add(transaction);
                    LockedSubscription.innermostFirst(context).forEach(subscription -> subscription.guard(transaction));
                })
                .then());
    }

    private boolean keepsSnapshot(@Nullable IsolationLevel declared) {
        IsolationLevel level = declared != null ? declared : target.getTransactionIsolationLevel();
        return !IsolationLevel.READ_COMMITTED.equals(level) && !IsolationLevel.READ_UNCOMMITTED.equals(level);
    }

    /** A refusal is an error signal, which the manager answers with a rollback. */
    @Override
    public Publisher<Void> commitTransaction() {
        return Mono.defer(() -> {
            ifBegun(GuardedTransaction::checkBeforeCommit);
            return Mono.from(target.commitTransaction())
                    .doOnSuccess(nothing -> ifBegun(GuardedTransaction::end))
                    .doOnError(failure -> ifBegun(transaction -> transaction.commitFailed(withSqlState(failure))))
                    .doOnCancel(() -> ifBegun(transaction -> transaction.commitFailed(null)));
        });
    }

    /** One rule tells a refused commit from a lost reply, for JDBC and R2DBC alike. */
    private static Throwable withSqlState(Throwable failure) {
        return failure instanceof R2dbcException r2dbc
                ? new SQLException(r2dbc.getMessage(), r2dbc.getSqlState(), r2dbc.getErrorCode(), r2dbc)
                : failure;
    }

    @Override
    public Publisher<Void> rollbackTransaction() {
        return Mono.from(target.rollbackTransaction()).doOnTerminate(() -> ifBegun(GuardedTransaction::end));
    }

    @Override
    public Publisher<Void> close() {
        return Mono.defer(() -> {
            Begun current = begun;
            if (current != null) {
                current.transaction().end();
                current.among().remove(current.transaction());
            }
            return Mono.from(target.close());
        });
    }

    private void ifBegun(Consumer<GuardedTransaction> action) {
        Begun current = begun;
        if (current != null) {
            action.accept(current.transaction());
        }
    }

    @Override
    public Connection unwrap() {
        return target;
    }

    @Override
    public Batch createBatch() {
        return target.createBatch();
    }

    @Override
    public Statement createStatement(String sql) {
        return target.createStatement(sql);
    }

    @Override
    public Publisher<Void> createSavepoint(String name) {
        return target.createSavepoint(name);
    }

    @Override
    public Publisher<Void> releaseSavepoint(String name) {
        return target.releaseSavepoint(name);
    }

    @Override
    public Publisher<Void> rollbackTransactionToSavepoint(String name) {
        return target.rollbackTransactionToSavepoint(name);
    }

    @Override
    public boolean isAutoCommit() {
        return target.isAutoCommit();
    }

    @Override
    public Publisher<Void> setAutoCommit(boolean autoCommit) {
        return target.setAutoCommit(autoCommit);
    }

    @Override
    public ConnectionMetadata getMetadata() {
        return target.getMetadata();
    }

    @Override
    public IsolationLevel getTransactionIsolationLevel() {
        return target.getTransactionIsolationLevel();
    }

    @Override
    public Publisher<Void> setTransactionIsolationLevel(IsolationLevel level) {
        return target.setTransactionIsolationLevel(level);
    }

    @Override
    public Publisher<Void> setLockWaitTimeout(Duration timeout) {
        return target.setLockWaitTimeout(timeout);
    }

    @Override
    public Publisher<Void> setStatementTimeout(Duration timeout) {
        return target.setStatementTimeout(timeout);
    }

    @Override
    public Publisher<Boolean> validate(ValidationDepth depth) {
        return target.validate(depth);
    }
}
