package dev.ticketlock.spring.internal.fence;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.spring.internal.LockConfigurationException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.init.ScriptException;
import org.springframework.jdbc.datasource.init.ScriptUtils;
import org.springframework.jdbc.support.SQLExceptionSubclassTranslator;

/** The table {@code ticketlock_fence} in one database. */
record FenceTable(FenceDialect dialect) {
    private static final int ATTEMPTS = 3;
    private static final String H2_INSERTED_MEANWHILE = "23505";
    private static final Set<String> TRANSACTION_CONFLICTS = Set.of("40001", "40P01");
    private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02", "42S03", "42S04");
    private static final Set<String> POSTGRESQL_TIMEOUTS = Set.of("57014", "55P03");
    private static final int MYSQL_LOCK_WAIT_TIMEOUT = 1205;

    boolean shouldCreate(Connection connection, SchemaInitialization initialization) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        return switch (initialization) {
            case ALWAYS -> true;
            case EMBEDDED -> dialect == FenceDialect.H2 && database.getURL().contains(":mem:");
            case NEVER -> false;
        };
    }

    /** Creates the table if it is missing, on a connection that is in no transaction. */
    void create(Connection connection) throws SQLException {
        // Asking first spares a user without the right to create tables, which IF NOT EXISTS does not.
        if (exists(connection)) {
            return;
        }
        try {
            Sql.inTransaction(connection, idle -> {
                ScriptUtils.executeSqlScript(
                        idle, new ClassPathResource(dialect.schema(), FenceTable.class.getClassLoader()));
                return true;
            });
        } catch (ScriptException failure) {
            // On PostgreSQL, the slower of two instances that start together fails in spite of IF NOT EXISTS.
            if (!exists(connection)) {
                throw failure;
            }
        }
    }

    boolean exists(Connection connection) throws SQLException {
        try {
            Sql.inTransaction(
                    connection,
                    idle -> new Sql(idle, Sql.NO_TIMEOUT)
                            .query(
                                    "SELECT lock_key, token FROM ticketlock_fence WHERE 1 = 0",
                                    List.of(),
                                    FenceDialect::toRow));
            return true;
        } catch (SQLException failure) {
            if (NO_SUCH_TABLE.contains(state(failure))) {
                return false;
            }
            throw failure;
        }
    }

    /** Raises the rows and commits, on a connection that is in no transaction. */
    void raiseAndCommit(Connection connection, Raise raise) throws SQLException {
        // Above READ COMMITTED, PostgreSQL fails the statement when the holder that it waited for commits.
        retryOn(
                TRANSACTION_CONFLICTS,
                () -> Sql.inTransaction(connection, idle -> {
                    raise(idle, raise);
                    return true;
                }));
    }

    /** Raises the rows in the connection's transaction, which keeps them locked. */
    void raise(Connection connection, Raise raise) throws SQLException {
        try {
            retryOn(
                    Set.of(H2_INSERTED_MEANWHILE),
                    () -> dialect.raise(connection, raise.rows(), raise.leaseLeft())
                            .forEach(raise::requireNotOvertaken));
        } catch (SQLException failure) {
            if (NO_SUCH_TABLE.contains(state(failure))) {
                LockConfigurationException missing = missing();
                missing.addSuppressed(failure);
                throw missing;
            }
            if (isTimeout(failure)) {
                throw new LeaseExpiredException(
                        "Gave up waiting for the fence of " + Printable.of(raise) + ": an earlier holder's transaction"
                                + " is still open in the database. The work that needed the lock was not committed."
                                + " Repeat it once that transaction has ended",
                        failure);
            }
            throw failure;
        }
    }

    private boolean isTimeout(SQLException failure) {
        return failure instanceof SQLTimeoutException
                || POSTGRESQL_TIMEOUTS.contains(state(failure))
                || (dialect == FenceDialect.MYSQL && failure.getErrorCode() == MYSQL_LOCK_WAIT_TIMEOUT);
    }

    /** What to throw for a raise that the database did not carry out. */
    static RuntimeException explain(SQLException failure, Raise raise) {
        String task = "Raising the fence of " + Printable.of(raise);
        return Objects.requireNonNullElseGet(
                new SQLExceptionSubclassTranslator().translate(task, null, failure),
                () -> new UncategorizedSQLException(task, null, failure));
    }

    LockConfigurationException missing() {
        return new LockConfigurationException(
                "A lock is fenced, but the database has no table ticketlock_fence",
                "Add classpath:" + dialect.schema()
                        + " to your migrations, or set ticketlock.fence.initialize-schema=always");
    }

    private static void retryOn(Set<String> states, Attempt attempt) throws SQLException {
        for (int count = 1; ; count++) {
            try {
                attempt.run();
                return;
            } catch (SQLException failure) {
                if (count == ATTEMPTS || !states.contains(state(failure))) {
                    throw failure;
                }
            }
        }
    }

    private static String state(SQLException failure) {
        return String.valueOf(failure.getSQLState());
    }

    private interface Attempt {
        void run() throws SQLException;
    }
}
