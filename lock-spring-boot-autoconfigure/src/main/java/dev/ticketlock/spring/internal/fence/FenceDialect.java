package dev.ticketlock.spring.internal.fence;

import dev.ticketlock.protocol.Printable;
import dev.ticketlock.spring.internal.LockConfigurationException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The fence's SQL for each kind of database. */
enum FenceDialect {
    POSTGRESQL("ticketlock_fence", "CURRENT_TIMESTAMP - ? * INTERVAL '1 second'") {
        @Override
        List<FenceRow> raise(Connection connection, List<FenceRow> rows, Duration wait) throws SQLException {
            String upsert = """
                    INSERT INTO ticketlock_fence AS fence (lock_key, token, raised_at, format_version) VALUES %s
                    ON CONFLICT (lock_key) DO UPDATE
                    SET token = GREATEST(fence.token, EXCLUDED.token), raised_at = EXCLUDED.raised_at,
                        format_version = 1
                    RETURNING lock_key, token""".formatted(Sql.repeat("(?, ?, statement_timestamp(), 1)", rows.size()));
            return waiting(connection, wait).query(upsert, keysAndTokens(rows), FenceDialect::toRow);
        }
    },

    // Without the hint, InnoDB scans a small table, and locks every row that it passes.
    MYSQL("ticketlock_fence FORCE INDEX (PRIMARY)", "UTC_TIMESTAMP() - INTERVAL ? SECOND") {
        @Override
        List<FenceRow> raise(Connection connection, List<FenceRow> rows, Duration wait) throws SQLException {
            String upsert = """
                    INSERT INTO ticketlock_fence (lock_key, token, raised_at, format_version) VALUES %s
                    ON DUPLICATE KEY UPDATE
                    token = GREATEST(token, VALUES(token)), raised_at = UTC_TIMESTAMP(), format_version = 1
                    """.formatted(Sql.repeat("(?, ?, UTC_TIMESTAMP(), 1)", rows.size()));
            Sql sql = waiting(connection, wait);
            sql.update(upsert, keysAndTokens(rows));
            return readBack(sql, rows);
        }
    },

    H2("ticketlock_fence", "DATEADD(SECOND, -CAST(? AS BIGINT), CURRENT_TIMESTAMP)") {
        @Override
        List<FenceRow> raise(Connection connection, List<FenceRow> rows, Duration wait) throws SQLException {
            String merge =
                    """
                    MERGE INTO ticketlock_fence fence USING (VALUES %s) mine (lock_key, token)
                    ON fence.lock_key = mine.lock_key
                    WHEN MATCHED THEN UPDATE
                    SET token = GREATEST(fence.token, mine.token), raised_at = CURRENT_TIMESTAMP, format_version = 1
                    WHEN NOT MATCHED THEN INSERT (lock_key, token, raised_at, format_version)
                    VALUES (mine.lock_key, mine.token, CURRENT_TIMESTAMP, 1)
                    """.formatted(Sql.repeat("(CAST(? AS VARCHAR_CASESENSITIVE), CAST(? AS BIGINT))", rows.size()));
            // H2 bounds the wait for a row by the session's lock timeout, not by the statement's timeout.
            Sql sql = new Sql(connection, Sql.NO_TIMEOUT);
            List<Integer> usual = sql.query("SELECT LOCK_TIMEOUT()", List.of(), (row, index) -> row.getInt(1));
            sql.update("SET LOCK_TIMEOUT ?", List.of(Math.max(1, wait.toMillis())));
            try {
                sql.update(merge, keysAndTokens(rows));
                return readBack(sql, rows);
            } finally {
                sql.update("SET LOCK_TIMEOUT ?", usual);
            }
        }
    };

    private final String tableByKey;
    private final String secondsAgo;

    FenceDialect(String tableByKey, String secondsAgo) {
        this.tableByKey = tableByKey;
        this.secondsAgo = secondsAgo;
    }

    static FenceDialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "H2" -> H2;
            default ->
                throw new LockConfigurationException(
                        "The fence works on PostgreSQL, MySQL, MariaDB and H2, but the database is "
                                + Printable.of(product),
                        "Turn the fence off for this lock, and compare CurrentLock.ticket().token() in your own SQL");
        };
    }

    /** Where the table's definition is on the class path. */
    String schema() {
        return "dev/ticketlock/fence/schema-" + name().toLowerCase(Locale.ROOT) + ".sql";
    }

    /** Locks the rows until the transaction ends and lifts each to at least its token. Returns what they now hold. */
    abstract List<FenceRow> raise(Connection connection, List<FenceRow> rows, Duration wait) throws SQLException;

    /** Selects the keys of idle rows. The first argument is the seconds of idleness, and the rest follow the clause. */
    String selectIdle(String clause) {
        return "SELECT lock_key FROM " + tableByKey + " WHERE raised_at < " + secondsAgo + " AND " + clause;
    }

    List<FenceRow> readBack(Sql sql, List<FenceRow> rows) throws SQLException {
        // A plain read could come from an old snapshot when the raise left the row as it was.
        return sql.query(
                "SELECT lock_key, token FROM " + tableByKey + " WHERE lock_key IN (" + Sql.repeat("?", rows.size())
                        + ") FOR UPDATE",
                rows.stream().map(FenceRow::key).toList(),
                FenceDialect::toRow);
    }

    /** JDBC counts whole seconds, and takes 0 for no limit. */
    static Sql waiting(Connection connection, Duration wait) {
        return new Sql(connection, (int) Math.max(1, wait.toSeconds()));
    }

    static List<Object> keysAndTokens(List<FenceRow> rows) {
        return rows.stream()
                .flatMap(row -> Stream.<Object>of(row.key(), row.token()))
                .toList();
    }

    static FenceRow toRow(ResultSet row, int index) throws SQLException {
        return new FenceRow(row.getString(1), row.getLong(2));
    }
}
