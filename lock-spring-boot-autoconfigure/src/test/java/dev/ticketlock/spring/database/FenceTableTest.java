package dev.ticketlock.spring.database;

import static dev.ticketlock.spring.database.LockingApp.OPENING_BALANCE;
import static dev.ticketlock.spring.database.LockingApp.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.ticketlock.autoconfigure.data.FenceAutoConfiguration;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.DistributedLock;
import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.database.BankApp.Manager;
import dev.ticketlock.spring.database.TestDatabase.Product;
import dev.ticketlock.spring.internal.LockConfigurationException;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.beans.BeanUtils;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

@Execution(ExecutionMode.CONCURRENT)
class FenceTableTest {
    private static final LockOptions FENCED = LockOptions.defaults().withFenced(true);

    @Test
    void isCreatedAtStartupOnlyInAnEmbeddedDatabase() {
        try (BankApp app = new BankApp(Manager.JDBC)) {
            assertThat(hasTable(app)).isEqualTo(TestDatabase.PRODUCT == Product.H2);
        }
    }

    @Test
    void isNotCreatedUntilALockIsFencedAndThenCommitsNothingOfTheCallers() {
        try (LockingApp app = new LockingApp()) {
            var source = app.database.dataSource();
            var manager = new JdbcTransactionManager(source);
            app.context.registerBean(JdbcTransactionManager.class, () -> manager);
            app.start();
            long account = app.newAccount();
            app.locks().run("plain", ticket -> {});
            assertThat(hasTable(app)).isFalse();
            if (TestDatabase.PRODUCT == Product.H2) {
                new TransactionTemplate(manager).executeWithoutResult(status -> {
                    Accounts.through(new JdbcTemplate(source)).add(account, 1);
                    app.locks().run("fenced", FENCED, ticket -> status.setRollbackOnly());
                });
                assertThat(hasTable(app)).isTrue();
                assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE);
            }
        }
    }

    @Test
    void missingTableFailsTheCallAndNamesItsSchema() {
        try (BankApp app = new BankApp(Manager.JDBC, "ticketlock.fence.initialize-schema=Never ")) {
            long account = app.newAccount();
            assertThatThrownBy(() -> app.bank().depositFenced(account, 1))
                    .isInstanceOf(LockConfigurationException.class)
                    .hasMessageContainingAll("dev/ticketlock/fence/schema-", "initialize-schema=always");
            assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE);
            app.assertReleased(account);
        }
    }

    @Test
    void propertyFencesEveryLockAndTheTableTakesOnlyItsOwnFormat() {
        try (BankApp app = new BankApp(Manager.JDBC, BankApp.CREATE_FENCE, "ticketlock.fence.enabled=true")) {
            long token = app.locks().execute("plain", Ticket::token);
            assertThat(app.observer.queryForList("SELECT token FROM ticketlock_fence", Long.class))
                    .containsExactly(token);
            assertThatThrownBy(() -> app.observer.update("UPDATE ticketlock_fence SET format_version = 2"))
                    .isInstanceOf(DataAccessException.class);
        }
    }

    @Test
    void fenceWithoutADatabaseIsRefused() {
        try (LockingApp app = new LockingApp()) {
            app.start();
            assertThatThrownBy(() -> app.locks().run("key", FENCED, ticket -> fail("The body ran")))
                    .isInstanceOf(LockConfigurationException.class);
        }
        try (LockingApp declared = new LockingApp()) {
            declared.context.registerBean(FencedReport.class);
            assertThatThrownBy(declared::start).hasStackTraceContaining("FencedReport.build is fenced");
        }
    }

    @Test
    void pruningDeletesIdleRowsAndSkipsLockedOnes() throws Exception {
        try (BankApp app = new BankApp(Manager.JDBC, BankApp.CREATE_FENCE, "ticketlock.fence.prune-interval=0");
                Connection other = app.pool.getConnection();
                Statement statement = other.createStatement();
                LockingApp pruning = new LockingApp()) {
            for (String batch : List.of("a", "b")) {
                app.locks().run(IntStream.range(0, 250).mapToObj(i -> batch + i).toList(), FENCED, ticket -> {});
            }
            String age = "UPDATE ticketlock_fence SET raised_at = raised_at - INTERVAL '%d' HOUR";
            app.observer.update(age.formatted(2));
            app.locks().run("b7", FENCED, ticket -> {});
            app.observer.update(age.formatted(23));
            other.setAutoCommit(false);
            statement.execute("SELECT token FROM ticketlock_fence WHERE lock_key = 'a1' FOR UPDATE");

            pruning.context.registerBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(app.pool));
            pruning.start("ticketlock.fence.enabled=true", "ticketlock.fence.prune-interval=1s");
            String keys = "SELECT lock_key FROM ticketlock_fence ORDER BY lock_key";
            eventually(() -> app.observer.queryForList(keys).size() <= 2);
            assertThat(app.observer.queryForList(keys, String.class)).containsExactly("a1", "b7");
        }
    }

    @ParameterizedTest
    @CsvSource({"retention=5m, 1h to", "retention=86400, with a unit", "prune-interval=-1s, 0 for no pruning"})
    void settingOutOfRangeStopsStartup(String setting, String remedy) {
        try (LockingApp app = new LockingApp()) {
            assertThatThrownBy(() -> app.start("ticketlock.fence." + setting))
                    .rootCause()
                    .hasMessageContainingAll("ticketlock.fence." + setting.split("=")[0], remedy);
        }
    }

    @Test
    void nativeImageGetsTheSchemas() {
        RuntimeHints hints = new RuntimeHints();
        BeanUtils.instantiateClass(FenceAutoConfiguration.class.getAnnotation(ImportRuntimeHints.class)
                        .value()[0])
                .registerHints(hints, null);
        assertThat(RuntimeHintsPredicates.resource().forResource("dev/ticketlock/fence/schema-mysql.sql"))
                .accepts(hints);
    }

    private static boolean hasTable(LockingApp app) {
        try {
            app.observer.execute("SELECT 1 FROM ticketlock_fence");
            return true;
        } catch (BadSqlGrammarException missing) {
            return false;
        }
    }

    static class FencedReport {
        @DistributedLock(name = "report", fenced = true)
        public void build() {}
    }
}
