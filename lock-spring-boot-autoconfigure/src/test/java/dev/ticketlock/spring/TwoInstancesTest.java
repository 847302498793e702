package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.spring.test.TestLocks;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.Transactional;

/** Two applications on one lock server and one database, whose commits are slow. */
class TwoInstancesTest {
    private static final int THREADS = 100;

    @AutoClose
    private final TestLocks locks = TestLocks.start();

    @AutoClose
    private final NoteDatabase database = new NoteDatabase();

    static class Counter {
        private final JdbcTemplate jdbc;

        Counter(DataSource database) {
            jdbc = new JdbcTemplate(database);
        }

        @DistributedLock(name = "counter", maxWait = "60s", condition = "#locked")
        @Transactional
        void increment(boolean locked) {
            int total = jdbc.queryForObject("select total from counter", Integer.class);
            jdbc.update("update counter set total = ?", total + 1);
        }
    }

    @Test
    void losesNoUpdateUnderTheLock() {
        assertThat(totalAfterEveryThreadIncrements(true)).isEqualTo(THREADS);
    }

    @Test
    void losesUpdatesWithoutIt() {
        assertThat(totalAfterEveryThreadIncrements(false)).isBetween(1, THREADS - 1);
    }

    private static void commitSlowly(Connection connection) throws Exception {
        Thread.sleep(5);
        connection.commit();
    }

    private int totalAfterEveryThreadIncrements(boolean locked) {
        JdbcTemplate jdbc = new JdbcTemplate(database);
        jdbc.execute("create table counter as select 0 total");
        ApplicationContextRunner app = Apps.connectedTo(locks)
                .withBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(database))
                .withBean(Counter.class, () -> new Counter(database))
                .withUserConfiguration(Apps.Transactions.class);
        app.run(one -> app.run(other -> {
            CyclicBarrier start = new CyclicBarrier(THREADS);
            List<Callable<Void>> callers = IntStream.range(0, THREADS)
                    .mapToObj(i -> (i % 2 == 0 ? one : other).getBean(Counter.class))
                    .<Callable<Void>>map(counter -> () -> {
                        database.replaceNext(TwoInstancesTest::commitSlowly);
                        start.await();
                        counter.increment(locked);
                        return null;
                    })
                    .toList();
            ExecutorService threads = Executors.newFixedThreadPool(THREADS);
            try {
                for (Future<Void> call : threads.invokeAll(callers)) {
                    call.get();
                }
            } finally {
                threads.shutdownNow();
            }
        }));
        return jdbc.queryForObject("select total from counter", Integer.class);
    }
}
