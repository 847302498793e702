package dev.ticketlock.spring.database;

import static dev.ticketlock.spring.database.LockingApp.OPENING_BALANCE;
import static dev.ticketlock.spring.database.LockingApp.key;
import static dev.ticketlock.spring.database.Pause.finish;
import static dev.ticketlock.spring.database.Pause.inBackground;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.database.BankApp.Manager;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

@Execution(ExecutionMode.CONCURRENT)
class FenceTest {
    private static final LockOptions FENCED = LockOptions.defaults().withFenced(true);
    private static final LockOptions SHORT =
            FENCED.withLease(Duration.ofSeconds(2)).withMinWorkBudget(Duration.ofSeconds(1));

    @ParameterizedTest
    @CsvSource({"JDBC, true", "JPA, true", "JDBC, false", "JPA, false"})
    void holderFrozenAtItsCommitPastItsLeaseLosesAnUpdateOnlyWithoutTheFence(Manager manager, boolean fenced) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        try (Pause atCommit = new Pause()) {
            var frozen = freezeAtCommit(app, account, SHORT.withFenced(fenced), atCommit);
            CompletableFuture<Void> hasRead = new CompletableFuture<>();
            // It reads outside any transaction, where only the raise before the body can hold it back.
            var successor = inBackground(() -> app.locks().run(key(account), FENCED.withFenced(fenced), ticket -> {
                long balance = app.committedBalance(account);
                hasRead.complete(null);
                app.inTransaction(() -> app.accounts().write(account, balance + 10));
            }));
            if (fenced) {
                long frozenToken = app.token(account);
                LockingApp.eventually(() -> app.token(account) > frozenToken);
                assertThat(hasRead).failsWithin(200, MILLISECONDS);
            } else {
                finish(hasRead);
            }
            atCommit.resume();
            finish(frozen);
            finish(successor);
        }
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + (fenced ? 11 : 10));
    }

    @ParameterizedTest
    @EnumSource
    void successorThatOnlyReadsStillShutsOutTheEarlierHolder(Manager manager) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        assertThatThrownBy(() -> app.locks().run(key(account), FENCED, ticket -> {
                    overtake(app, account);
                    app.inTransaction(() -> app.accounts().add(account, 1));
                }))
                .isInstanceOf(LeaseExpiredException.class)
                .hasMessageContainingAll(key(account), "passed on");
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE);
    }

    @ParameterizedTest
    @EnumSource
    void doomedTransactionDoesNotKeepTheRowFromTheRightfulHolder(Manager manager) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        assertThatThrownBy(() -> app.locks().run(key(account), FENCED, ticket -> {
                    overtake(app, account);
                    app.inTransaction(() -> finish(inBackground(() -> app.bank().depositFenced(account, 10))));
                }))
                .isInstanceOf(LeaseExpiredException.class);
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + 10);
    }

    @ParameterizedTest
    @CsvSource({"JDBC, false", "JPA, true"})
    void successorWaitsForTheRowNoLongerThanItsOwnLease(Manager manager, boolean joins) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        try (Pause atCommit = new Pause()) {
            var frozen = freezeAtCommit(app, account, FENCED, atCommit);
            app.server().endLease(key(account));
            Runnable successor = () -> app.locks().run(key(account), SHORT, ticket -> fail("The body ran"));
            long started = System.nanoTime();
            assertThatThrownBy(joins ? () -> app.inTransaction(successor) : successor::run)
                    .isInstanceOf(LeaseExpiredException.class)
                    .hasMessageContaining("still open");
            // Each database's own limit is 20 s or more.
            assertThat(Duration.ofNanos(System.nanoTime() - started)).isLessThan(Duration.ofSeconds(15));
            atCommit.resume();
            finish(frozen);
        }
        app.bank().depositFenced(account, 10);
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + 11);
    }

    @Test
    void successorAtRepeatableReadSeesWhatItWaitedFor() {
        try (BankApp app = new BankApp(
                        Manager.JDBC,
                        starting -> starting.pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ"),
                        BankApp.CREATE_FENCE);
                Pause atCommit = new Pause()) {
            long account = app.newAccount();
            var frozen = freezeAtCommit(app, account, FENCED, atCommit);
            app.server().endLease(key(account));
            var successor = inBackground(() -> app.bank().depositFenced(account, 10));
            assertThat(successor.copy()).failsWithin(300, MILLISECONDS);
            atCommit.resume();
            finish(frozen);
            finish(successor);
            assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + 11);
        }
    }

    @ParameterizedTest
    @EnumSource
    void higherRowDoomsTheJoinedTransactionEvenIfTheCallerCatches(Manager manager) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        long other = app.newAccount();
        app.bank().depositFenced(account, 1);
        raiseOutOfReach(app, account);
        assertThatThrownBy(() -> app.inTransaction(() -> {
                    app.accounts().add(other, 1);
                    assertThatThrownBy(() -> app.bank().depositFenced(account, 1))
                            .hasMessageContaining("TOKEN_FLOOR");
                }))
                .isInstanceOf(LeaseExpiredException.class);
        assertThat(app.committedBalance(other)).isEqualTo(OPENING_BALANCE);
        app.assertReleased(account);
    }

    @ParameterizedTest
    @EnumSource
    void newTransactionDoesNotWaitForTheRowOfTheOneItSuspended(Manager manager) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        long other = app.newAccount();
        app.inTransaction(() -> app.locks().run(key(account), FENCED, ticket -> {
            app.bank().depositSeparatelyFenced(account, 1);
            app.bank().depositSeparatelyFenced(other, 1);
            assertThat(storedToken(app, other)).isGreaterThan(ticket.token());
        }));
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + 1);
    }

    @ParameterizedTest
    @EnumSource
    void afterCommitListenersTransactionIsFencedAgain(Manager manager) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        TransactionSynchronization listener = new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                overtake(app, account);
                app.inNewTransaction(() -> app.accounts().add(account, 1));
            }
        };
        assertThatThrownBy(() -> app.locks()
                        .run(
                                key(account),
                                FENCED,
                                ticket -> app.inTransaction(
                                        () -> TransactionSynchronizationManager.registerSynchronization(listener))))
                .isInstanceOf(LeaseExpiredException.class);
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE);
    }

    @Test
    void raiseThatASavepointUndidIsMadeAgain() {
        BankApp app = BankApps.shared(Manager.JDBC);
        long account = app.newAccount();
        long token = app.transaction(Propagation.REQUIRED, Isolation.READ_COMMITTED)
                .execute(outer -> {
                    app.transaction(Propagation.NESTED, Isolation.DEFAULT).executeWithoutResult(nested -> {
                        app.bank().depositFenced(account, 1);
                        nested.setRollbackOnly();
                    });
                    return app.locks().execute(key(account), FENCED, Ticket::token);
                });
        assertThat(storedToken(app, account)).isEqualTo(token);
    }

    @ParameterizedTest
    @EnumSource
    void readOnlyCallerGetsARaiseOfItsOwn(Manager manager) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        TransactionTemplate readOnly = app.transaction(Propagation.REQUIRED, Isolation.READ_COMMITTED);
        readOnly.setReadOnly(true);
        readOnly.executeWithoutResult(status -> app.locks()
                .run(
                        key(account),
                        FENCED,
                        ticket -> assertThat(storedToken(app, account)).isEqualTo(ticket.token())));
    }

    @Test
    void reentryFencesAKeyThatWasTakenUnfenced() {
        BankApp app = BankApps.shared(Manager.JDBC);
        long account = app.newAccount();
        app.locks().run(key(account), outer -> {
            app.bank().depositFenced(account, 1);
            assertThat(storedToken(app, account)).isEqualTo(outer.token());
        });
    }

    @Test
    void everyKeyOfASetIsRaisedAndOneHigherRowRefusesAll() {
        BankApp app = BankApps.shared(Manager.JDBC);
        List<Long> ids =
                IntStream.range(0, 256).mapToObj(i -> LockingApp.newId()).toList();
        List<String> keys = ids.stream().map(LockingApp::key).toList();
        long token = app.locks().execute(keys, FENCED, Ticket::token);
        String count = "SELECT COUNT(*) FROM ticketlock_fence WHERE token = ?";
        assertThat(app.observer.queryForObject(count, Integer.class, token)).isEqualTo(256);

        raiseOutOfReach(app, ids.get(100));
        assertThatThrownBy(() -> app.locks().run(keys, FENCED, ticket -> fail("The body ran")))
                .isInstanceOf(LeaseExpiredException.class)
                .hasMessageContaining(keys.get(100));
        assertThat(app.observer.queryForObject(count, Integer.class, token)).isEqualTo(255);
    }

    @Test
    void differentKeysNeverWaitForEachOther() {
        try (BankApp app = new BankApp(Manager.JDBC, BankApp.CREATE_FENCE)) {
            // Alike under a lenient collation, and so few that a database would rather scan than look up.
            List<String> mine = List.of("a", "e", "z');--", "\uD83D\uDE00", "k".repeat(128));
            List<String> theirs = List.of("A", "\u00e9", "m", "\uD83D\uDE01");
            Runnable others = () -> app.locks().run(theirs, FENCED, ticket -> app.inTransaction(() -> {}));
            app.locks().run(mine, FENCED, ticket -> app.inTransaction(() -> finish(inBackground(others))));
            assertThat(app.observer.queryForList("SELECT lock_key FROM ticketlock_fence", String.class))
                    .hasSize(9)
                    .containsAll(mine)
                    .containsAll(theirs);
        }
    }

    private static CompletableFuture<Void> freezeAtCommit(BankApp app, long account, LockOptions options, Pause pause) {
        return pause.reachedBy(() -> app.locks()
                .run(
                        key(account),
                        options,
                        ticket -> app.inTransaction(() -> {
                            app.accounts().add(account, 1);
                            app.commits.replaceNext(connection -> {
                                pause.run();
                                connection.commit();
                            });
                        })));
    }

    /** The lease passes on while its holder's clock says that it has not, as when a virtual machine was suspended. */
    private static void overtake(BankApp app, long account) {
        app.server().endLease(key(account));
        finish(inBackground(() -> app.locks().run(key(account), FENCED, ticket -> {})));
    }

    private static void raiseOutOfReach(BankApp app, long account) {
        app.observer.update("UPDATE ticketlock_fence SET token = ? WHERE lock_key = ?", Long.MAX_VALUE, key(account));
    }

    private static long storedToken(BankApp app, long account) {
        return app.observer.queryForObject(
                "SELECT token FROM ticketlock_fence WHERE lock_key = ?", Long.class, key(account));
    }
}
