package dev.ticketlock.spring.internal.fence;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Deletes idle rows in the background, so that the table does not grow with every key ever used. */
public final class FencePruner implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(FencePruner.class);
    private static final int BATCH_ROWS = 200;
    private static final int STATEMENT_TIMEOUT_SECONDS = 60;
    private static final Duration FIRST_RUN = Duration.ofMinutes(1);

    private final Duration retention;
    private final Duration interval;
    private final ScheduledExecutorService executor;

    /** Starts no thread until a fence is used. An interval of zero turns pruning off. */
    public FencePruner(Duration retention, Duration interval) {
        this.retention = retention;
        this.interval = interval;
        CustomizableThreadFactory threads = new CustomizableThreadFactory("ticketlock-fence-pruner-");
        threads.setDaemon(true);
        executor = new ScheduledThreadPoolExecutor(1, threads, new ThreadPoolExecutor.DiscardPolicy());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures.
    void watch(DataSource dataSource, FenceDialect dialect) {
        if (!interval.isZero()) {
            // The first run comes early, for instances that live shorter than the interval.
            long first = Math.min(FIRST_RUN.toMillis(), interval.toMillis());
            executor.scheduleWithFixedDelay(
                    () -> pruneOrLog(dataSource, dialect), first, interval.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void pruneOrLog(DataSource dataSource, FenceDialect dialect) {
        try {
            prune(dataSource, dialect);
        } catch (SQLException | RuntimeException failure) {
            if (!executor.isShutdown()) {
                log.warn("Could not prune ticketlock_fence; the next try is in {}", interval, failure);
            }
        }
    }

    /** Walks the primary key once, and gives the connection back after each batch. */
    private void prune(DataSource dataSource, FenceDialect dialect) throws SQLException {
        String nextBatch = dialect.selectIdle("lock_key > ? ORDER BY lock_key LIMIT " + BATCH_ROWS);
        List<String> idle = new ArrayList<>();
        do {
            String after = idle.isEmpty() ? "" : idle.get(idle.size() - 1);
            idle.clear();
            try (Connection connection = dataSource.getConnection()) {
                // H2 would keep a statement's timeout for the connection's later users.
                Sql sql = new Sql(connection, dialect == FenceDialect.H2 ? Sql.NO_TIMEOUT : STATEMENT_TIMEOUT_SECONDS);
                Sql.inTransaction(connection, same -> idle.addAll(idleKeys(sql, nextBatch, List.of(after))));
                if (!idle.isEmpty()) {
                    Sql.inTransaction(connection, same -> deleteUnlocked(sql, dialect, idle));
                }
            }
        } while (idle.size() == BATCH_ROWS && !executor.isShutdown());
    }

    private int deleteUnlocked(Sql sql, FenceDialect dialect, List<String> keys) throws SQLException {
        String stillIdle =
                dialect.selectIdle("lock_key IN (" + Sql.repeat("?", keys.size()) + ") FOR UPDATE SKIP LOCKED");
        int deleted = 0;
        // One by one, as InnoDB may answer a list with a scan that waits for the very rows that were skipped.
        for (String key : idleKeys(sql, stillIdle, keys)) {
            deleted += sql.update("DELETE FROM ticketlock_fence WHERE lock_key = ?", List.of(key));
        }
        return deleted;
    }

    private List<String> idleKeys(Sql sql, String query, List<String> keys) throws SQLException {
        List<Object> arguments = new ArrayList<>(keys);
        arguments.add(0, retention.toSeconds());
        return sql.query(query, arguments, (row, index) -> row.getString(1));
    }

    /** Stops after the batch in progress. No interrupt, which would close the file of an embedded database. */
    @Override
    public void close() {
        executor.shutdown();
    }
}
