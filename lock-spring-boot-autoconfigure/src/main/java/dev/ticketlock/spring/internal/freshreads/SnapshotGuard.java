package dev.ticketlock.spring.internal.freshreads;

import dev.ticketlock.spring.internal.LockScope;
import dev.ticketlock.spring.internal.ScopeGuard;
import dev.ticketlock.spring.internal.WatchedTransaction;
import dev.ticketlock.spring.internal.jdbc.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.util.ClassUtils;

/** Refuses a new lock in a caller's transaction whose snapshot may be older than the lock. */
public final class SnapshotGuard implements ScopeGuard {
    private static final boolean SPRING_TEST_PRESENT = ClassUtils.isPresent(
            "org.springframework.test.context.transaction.TestTransaction", SnapshotGuard.class.getClassLoader());

    @Override
    public void beforeBody(LockScope scope, List<WatchedTransaction> joined) {
        if (!scope.plan().freshReads() || scope.acquired() == null) {
            return;
        }
        for (WatchedTransaction transaction : joined) {
            if (connectionsOf(transaction).anyMatch(SnapshotGuard::keepsSnapshot) && !isTestManaged(transaction)) {
                throw StaleSnapshot.refusal(scope.plan());
            }
        }
    }

    /** If the manager does not say which connection is its own, it may be any that the thread has. */
    private static Stream<Connection> connectionsOf(WatchedTransaction transaction) {
        Database database = Database.of(transaction.manager());
        Stream<Database> candidates = database != null ? Stream.of(database) : Database.onThread().stream();
        return candidates.map(Database::boundConnection).filter(Objects::nonNull);
    }

    /** Asks the connection, as Spring knows only a level that the application declared. */
    private static boolean keepsSnapshot(Connection connection) {
        try {
            return !connection.getAutoCommit()
                    && connection.getTransactionIsolation() > Connection.TRANSACTION_READ_COMMITTED;
        } catch (SQLException failure) {
            throw new UncategorizedSQLException("Reading the transaction's isolation level", null, failure);
        }
    }

    /** Only the test's own transaction: one that the code under test begins is judged as in production. */
    private static boolean isTestManaged(WatchedTransaction transaction) {
        return SPRING_TEST_PRESENT
                && TestTransaction.isActive()
                && transaction.equals(WatchedTransaction.onThread().get(0));
    }
}
