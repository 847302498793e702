package dev.ticketlock.spring.internal.fence;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.RowMapper;

/** Statements on one given connection. JdbcTemplate would pick the connection by the thread's transaction instead. */
record Sql(Connection connection, int timeoutSeconds) {
    static final int NO_TIMEOUT = 0;

    /** The text as many times as asked, with commas between. */
    static String repeat(String text, int count) {
        return String.join(", ", Collections.nCopies(count, text));
    }

    /** Runs the work and commits it, on a connection that is in nobody's transaction. */
    static void inTransaction(Connection connection, ConnectionCallback<?> work) throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(false);
        try {
            work.doInConnection(connection);
            connection.commit();
        } catch (SQLException | RuntimeException | Error failure) {
            rollBack(connection, autoCommit, failure);
            throw failure;
        }
        connection.setAutoCommit(autoCommit);
    }

    /** Rolls back because of the failure, which a broken connection must not hide. */
    static void rollBack(Connection connection, boolean autoCommit, Throwable failure) {
        try {
            connection.rollback();
            connection.setAutoCommit(autoCommit);
        } catch (SQLException alsoFailed) {
            failure.addSuppressed(alsoFailed);
        }
    }

    int update(String sql, List<?> arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments);
            return statement.executeUpdate();
        }
    }

    <T> List<T> query(String sql, List<?> arguments, RowMapper<T> mapper) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments);
            try (ResultSet rows = statement.executeQuery()) {
                List<T> result = new ArrayList<>();
                while (rows.next()) {
                    result.add(mapper.mapRow(rows, result.size()));
                }
                return result;
            }
        }
    }

    private void bind(PreparedStatement statement, List<?> arguments) throws SQLException {
        if (timeoutSeconds != NO_TIMEOUT) {
            statement.setQueryTimeout(timeoutSeconds);
        }
        new ArgumentPreparedStatementSetter(arguments.toArray()).setValues(statement);
    }
}
