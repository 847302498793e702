package dev.ticketlock.spring.internal;

import java.sql.Connection;
import java.sql.SQLException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.datasource.ConnectionHolder;

/**
 * While a finished JDBC transaction's listeners run, its connection is still the thread's, with auto-commit off. Spring
 * commits what they write only as it restores auto-commit, which would be after our release.
 */
record LeftoverWork(LockScope scope) implements AutoCloseable {
    /** Commits first too: an earlier listener may have begun a snapshot that is older than the lock. */
    static LeftoverWork under(LockScope scope) {
        LeftoverWork work = new LeftoverWork(scope);
        work.commit();
        return work;
    }

    @Override
    public void close() {
        commit();
    }

    private void commit() {
        for (WatchedTransaction transaction : WatchedTransaction.onThread()) {
            if (transaction.lingersFor(scope.plan()) && transaction.resource() instanceof ConnectionHolder holder) {
                commit(holder.getConnection());
            }
        }
    }

    private void commit(Connection connection) {
        try {
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
        } catch (SQLException failure) {
            scope.holds().forEach(hold -> hold.commitFailed(failure));
            throw new DataAccessResourceFailureException(
                    "Could not commit the work of a transaction's listener, which called "
                            + scope.plan().origin(),
                    failure);
        }
    }
}
