package dev.ticketlock.spring.internal.fence;

import dev.ticketlock.spring.internal.jdbc.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets up the fence's table in each database, once: at startup if possible, else at the first fenced call. */
final class FenceTables {
    private static final Logger log = LoggerFactory.getLogger(FenceTables.class);

    private final Map<DataSource, FenceTable> tables = new ConcurrentHashMap<>();
    private final SchemaInitialization initialization;
    private final FencePruner pruner;

    FenceTables(SchemaInitialization initialization, FencePruner pruner) {
        this.initialization = initialization;
        this.pruner = pruner;
    }

    /** A database that is down does not stop startup, and a migration may yet bring a missing table. */
    void prepare(Database database) {
        if (tables.containsKey(database.dataSource())) {
            return;
        }
        Connection opened;
        try {
            opened = database.dataSource().getConnection();
        } catch (SQLException | RuntimeException failure) {
            log.warn("Cannot reach the fence's database; the first fenced call will try again: {}", failure.toString());
            return;
        }
        try (Connection connection = opened) {
            FenceTable table = get(database, connection, true);
            if (!table.exists(connection)) {
                log.warn("{}. Until then, fenced calls fail.", table.missing().getMessage());
            }
        } catch (SQLException failure) {
            throw new IllegalStateException("Could not set up the table ticketlock_fence", failure);
        }
    }

    /** Takes no lock: two threads may both set up, which is harmless, and neither waits while holding a connection. */
    FenceTable get(Database database, Connection connection, boolean connectionIsIdle) throws SQLException {
        FenceTable known = tables.get(database.dataSource());
        if (known != null) {
            return known;
        }
        FenceTable table = new FenceTable(FenceDialect.of(connection));
        if (table.shouldCreate(connection, initialization)) {
            if (connectionIsIdle) {
                table.create(connection);
            } else {
                // On MySQL and H2, creating a table would commit the caller's transaction.
                try (Connection other = database.dataSource().getConnection()) {
                    table.create(other);
                }
            }
        }
        if (tables.putIfAbsent(database.dataSource(), table) == null) {
            pruner.watch(database.dataSource(), table.dialect());
        }
        return table;
    }
}
