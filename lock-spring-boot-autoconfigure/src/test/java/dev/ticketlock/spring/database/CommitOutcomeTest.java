package dev.ticketlock.spring.database;

import static dev.ticketlock.spring.database.LockingApp.OPENING_BALANCE;
import static dev.ticketlock.spring.database.LockingApp.eventually;
import static dev.ticketlock.spring.database.LockingApp.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.database.BankApp.Manager;
import dev.ticketlock.spring.database.TestDatabase.Product;
import dev.ticketlock.testing.FaultyProxy;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataAccessException;

/** The endings of a transaction that depend on the database and its driver. */
@Execution(ExecutionMode.CONCURRENT)
class CommitOutcomeTest {
    private static final LockOptions SHORT =
            LockOptions.defaults().withLease(Duration.ofSeconds(2)).withMinWorkBudget(Duration.ofSeconds(1));

    @ParameterizedTest
    @CsvSource({"JDBC, true", "JPA, true", "JDBC, false", "JPA, false"})
    void workThatOutlivesItsLeaseIsRolledBack(Manager manager, boolean joins) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        Runnable slow = () -> app.locks()
                .run(
                        key(account),
                        SHORT,
                        ticket -> app.inTransaction(() -> {
                            app.accounts().add(account, 1);
                            eventually(() -> ticket.remaining().isZero());
                        }));
        assertThatThrownBy(joins ? () -> app.inTransaction(slow) : slow::run).isInstanceOf(LeaseExpiredException.class);
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE);
    }

    @Test
    void flushThatWaitsPastTheLeaseIsRolledBack() {
        BankApp app = BankApps.shared(Manager.JPA);
        long account = app.newAccount();
        try (Pause rowLocked = new Pause()) {
            var blocker = rowLocked.reachedBy(() -> app.inTransaction(() -> {
                app.jdbc.update("UPDATE account SET balance = 7 WHERE id = ?", account);
                rowLocked.run();
            }));
            assertThatThrownBy(() -> app.locks().run(key(account), SHORT, ticket -> {
                        resumeOnceExpired(ticket, rowLocked);
                        app.inTransaction(() -> app.accounts().add(account, 1));
                    }))
                    .isInstanceOf(LeaseExpiredException.class);
            Pause.finish(blocker);
        }
        assertThat(app.committedBalance(account)).isEqualTo(7);
    }

    @ParameterizedTest
    @EnumSource
    void brokenConstraintReleasesAtOnce(Manager manager) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        assertThatThrownBy(() -> app.bank().deposit(account, 1_000_000)).isInstanceOf(DataAccessException.class);
        assertThat(app.isLocked(account)).isFalse();
    }

    /** Only PostgreSQL can be made to refuse a commit. For the others this plays a cluster's conflict. */
    @ParameterizedTest
    @EnumSource
    void refusedCommitReleasesAtOnce(Manager manager) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        assertThatThrownBy(() -> app.locks()
                        .run(
                                key(account),
                                ticket -> app.inTransaction(() -> {
                                    app.accounts().add(account, 1);
                                    if (TestDatabase.PRODUCT == Product.POSTGRESQL) {
                                        TestDatabase.BREAK_DEFERRED_CONSTRAINT.forEach(app.jdbc::execute);
                                    } else {
                                        app.commits.replaceNext(connection -> {
                                            connection.rollback();
                                            throw new SQLException(
                                                    "Deadlock found when trying to get lock", "40001", 1213);
                                        });
                                    }
                                })))
                .hasRootCauseInstanceOf(SQLException.class);
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE);
        assertThat(app.isLocked(account)).isFalse();
    }

    /** The connection to a real server is cut. In-memory H2 has none, so there the driver's error is played. */
    @ParameterizedTest
    @CsvSource({"JDBC, true", "JPA, true", "JDBC, false", "JPA, false"})
    void lostCommitReplyKeepsTheKey(Manager manager, boolean joins) {
        try (FaultyProxy network = new FaultyProxy(TestDatabase.PORT);
                BankApp app = new BankApp(
                        manager, starting -> starting.pool.setJdbcUrl(starting.database.jdbcUrl(network.port())))) {
            long account = app.newAccount();
            app.commits.replaceNext(connection -> {
                network.holdReplies(true);
                Pause.inBackground(() -> app.cutOnceCommitted(network, account));
                connection.commit();
                if (TestDatabase.PRODUCT == Product.H2) {
                    throw new SQLException("Connection is broken", "90067", 90067);
                }
            });
            Runnable deposit = () -> app.bank().deposit(account, 1);
            assertThatThrownBy(joins ? () -> app.inTransaction(deposit) : deposit::run)
                    .isNotInstanceOf(LeaseExpiredException.class);
            assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + 1);
            assertThat(app.isLocked(account)).isTrue();
        }
    }

    private static void resumeOnceExpired(Ticket ticket, Pause pause) {
        Pause.inBackground(() -> {
            eventually(() -> ticket.remaining().isZero());
            pause.resume();
        });
    }
}
