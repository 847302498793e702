package dev.ticketlock.spring.database;

import static dev.ticketlock.spring.database.LockingApp.OPENING_BALANCE;
import static dev.ticketlock.spring.database.LockingApp.PATIENCE;
import static dev.ticketlock.spring.database.LockingApp.eventually;
import static dev.ticketlock.spring.database.LockingApp.newId;
import static dev.ticketlock.spring.database.Pause.finish;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ticketlock.client.InvalidLockKeyException;
import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.client.LeaseOverrunException;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.DistributedLock;
import dev.ticketlock.spring.database.TestDatabase.Product;
import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.testing.FaultyProxy;
import io.r2dbc.spi.R2dbcNonTransientResourceException;
import io.r2dbc.spi.R2dbcRollbackException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

@Execution(ExecutionMode.CONCURRENT)
class ReactiveLockTest {
    private static final Mono<Long> TOKEN =
            Mono.deferContextual(context -> Mono.just(context.get(Ticket.class).token()));
    private static final Mono<Long> PAST_THE_LEASE = Mono.deferContextual(
            context -> Mono.delay(context.get(Ticket.class).remaining().plusMillis(50)));

    private static ReactiveApp app;

    private final ReactiveBank bank = app.bank();
    private final long account = app.newAccount();
    private final Mono<Long> deposit = bank.add(account, 1);

    @BeforeAll
    static void start() {
        app = new ReactiveApp(TestDatabase.PORT, 20);
        // So that no short lease is spent on loading classes.
        long first = app.newAccount();
        app.bank().transactional(first, app.bank().add(first, 1)).block(PATIENCE);
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void eachSubscriptionLocksAndCallsTheMethodAnew() {
        AtomicInteger calls = new AtomicInteger();
        Mono<Long> call = bank.locked(account, () -> {
            calls.incrementAndGet();
            return TOKEN;
        });
        assertThat(app.isLocked(account)).isFalse();
        assertThat(calls).hasValue(0);
        assertThat(call.block(PATIENCE)).isLessThan(call.block(PATIENCE));
        assertThat(calls).hasValue(2);
        assertThat(app.isLocked(account)).isFalse();
    }

    @Test
    void fluxIsLockedUntilItEndsAndWaitingBlocksNoThread() {
        Sinks.Many<Integer> items = Sinks.many().unicast().onBackpressureBuffer();
        var collected = bank.stream(account, items.asFlux()).collectList().toFuture();
        eventually(() -> app.isLocked(account));
        items.tryEmitNext(1).orThrow();
        var waiter = bank.locked(account, () -> TOKEN).toFuture();
        eventually(() -> app.waiters(account) == 1);
        assertThat(bank.unlessLocked(account, TOKEN).blockOptional(PATIENCE)).isEmpty();
        assertThatThrownBy(() -> bank.atOnce(account, TOKEN).block(PATIENCE)).isInstanceOf(LockTimeoutException.class);
        assertThat(waiter).isNotDone();

        items.tryEmitComplete().orThrow();
        assertThat(collected).succeedsWithin(PATIENCE).isEqualTo(List.of(1));
        finish(waiter);
    }

    @Test
    void failuresComeAsSignalsAndRelease() {
        Mono<Long> badKey = bank.locked(null, () -> TOKEN);
        assertThatThrownBy(badKey::block).isInstanceOf(InvalidLockKeyException.class);
        RuntimeException boom = new IllegalStateException("boom");
        Mono<Long> throwing = bank.locked(account, () -> {
            throw boom;
        });
        assertThatThrownBy(throwing::block).isSameAs(boom);
        assertThatThrownBy(bank.locked(account, () -> null)::block).hasMessageContaining("returned null");
        assertThatThrownBy(bank.transactional(account, deposit.then(Mono.error(boom)))::block)
                .isSameAs(boom);
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE);
        assertThat(app.isLocked(account)).isFalse();
    }

    @Test
    void reentryFollowsTheContextAcrossThreads() {
        Mono<Long> inner =
                bank.locked(newId(), () -> bank.atOnce(account, TOKEN)).subscribeOn(Schedulers.parallel());
        var tokens = bank.locked(account, () -> TOKEN.zipWith(inner)).block(PATIENCE);
        assertThat(tokens.getT2()).isEqualTo(tokens.getT1());
        assertThat(app.isLocked(account)).isFalse();
    }

    @Test
    void concurrentSubscribersOnTwoConnectionsLoseNoUpdate() {
        try (ReactiveApp small = new ReactiveApp(TestDatabase.PORT, 2)) {
            long id = small.newAccount();
            Flux.range(0, 50)
                    .flatMap(i -> small.bank()
                            .transactional(id, small.bank().add(id, 1))
                            .subscribeOn(Schedulers.parallel()))
                    .blockLast(PATIENCE);
            assertThat(small.committedBalance(id)).isEqualTo(OPENING_BALANCE + 50);
        }
    }

    @Test
    void cancelsAtRandomMomentsLeakNoLock() {
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            Disposable call = bank.locked(account, Mono::never).subscribe();
            LockSupport.parkNanos(random.nextInt(500_000));
            call.dispose();
        }
        app.assertReleased(account);
    }

    @Test
    void cancelDoesNotReleaseUnderWorkThatItCannotStop() {
        try (Pause working = new Pause()) {
            Disposable.Swap call = Disposables.swap();
            Mono<Object> work = bank.locked(account, () -> Mono.fromRunnable(working));
            Pause.inBackground(() -> work.subscribe(null, null, null, subscription -> {
                call.update(subscription::cancel);
                subscription.request(1);
            }));
            working.awaitReached();
            call.dispose();
            assertThat(app.isLocked(account)).isTrue();
        }
        app.assertReleased(account);
    }

    @ParameterizedTest
    @ValueSource(strings = {"commitTransaction", "rollbackTransaction"})
    void cancelReleasesOnlyOnceTheTransactionHasEnded(String ending) {
        boolean commits = ending.equals("commitTransaction");
        CompletableFuture<Void> reached = new CompletableFuture<>();
        Sinks.Empty<Void> gate = Sinks.empty();
        Mono<Void> signal = Mono.fromRunnable(() -> reached.complete(null));
        Disposable call = bank.transactional(
                        account, commits ? deposit : deposit.then(signal).then(Mono.never()))
                .contextWrite(ReactiveApp.around(
                        ending, real -> signal.then(gate.asMono()).then(real)))
                .subscribe();
        finish(reached);
        call.dispose();
        assertThat(app.isLocked(account)).isTrue();
        gate.tryEmitEmpty().orThrow();
        app.assertReleased(account);
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + (commits ? 1 : 0));
    }

    @Test
    void transactionThatBeginsAfterACancelDoesNotCommit() {
        Sinks.Empty<Void> gate = Sinks.empty();
        Sinks.One<Long> outcome = Sinks.one();
        Mono<Long> unstoppable = Mono.deferContextual(context -> {
            gate.asMono()
                    .then(app.inTransaction(deposit))
                    .contextWrite(context)
                    .subscribe(outcome::tryEmitValue, outcome::tryEmitError);
            return outcome.asMono();
        });
        Disposable call = bank.locked(account, () -> unstoppable).subscribe();
        eventually(() -> gate.currentSubscriberCount() == 1);
        call.dispose();
        app.assertReleased(account);
        gate.tryEmitEmpty().orThrow();
        assertThatThrownBy(() -> outcome.asMono().block(PATIENCE)).isInstanceOf(LeaseExpiredException.class);
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE);
    }

    @Test
    void joinedLockLastsUntilTheCallersCommitAndIsReenteredMeanwhile() {
        long other = app.newAccount();
        Mono<Void> stillHeld = Mono.<Void>fromRunnable(() -> {
                    assertThat(app.isLocked(account)).isTrue();
                    assertThat(app.isLocked(other)).isFalse();
                })
                .subscribeOn(Schedulers.boundedElastic());
        app.inTransaction(bank.transactional(account, deposit)
                        .then(bank.atOnce(account, deposit))
                        .then(bank.separately(other, bank.atOnce(account, bank.add(other, 1))))
                        .then(stillHeld))
                .block(PATIENCE);
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + 2);
        assertThat(app.isLocked(account)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void commitPastTheLeaseIsRefused(boolean joins) {
        Mono<Long> slow = deposit.then(PAST_THE_LEASE);
        Mono<Long> call =
                joins ? app.inTransaction(bank.briefly(account, slow)) : bank.briefly(account, app.inTransaction(slow));
        assertThatThrownBy(() -> call.block(PATIENCE)).isInstanceOf(LeaseExpiredException.class);
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE);
    }

    @Test
    void overrunWithoutATransactionReplacesTheResult() {
        Mono<Long> slow =
                PAST_THE_LEASE.publishOn(Schedulers.boundedElastic()).doOnNext(tick -> app.assertReleased(account));
        assertThatThrownBy(() -> bank.briefly(account, slow).block(PATIENCE)).isInstanceOf(LeaseOverrunException.class);
    }

    @Test
    void joiningATransactionWithASnapshotIsRefused() {
        // A database of its own, default level first: H2's driver sets a level for the whole database, and for good.
        try (ReactiveApp own = new ReactiveApp(TestDatabase.PORT, 2)) {
            Mono<Long> call = own.bank().transactional(account, TOKEN);
            Throwable byDefault = catchThrowable(own.inTransaction(Isolation.DEFAULT, call)::block);
            if (TestDatabase.PRODUCT == Product.MARIADB) {
                assertThat(byDefault).isInstanceOf(LockConfigurationException.class);
            } else {
                assertThat(byDefault).isNull();
            }
            assertThatThrownBy(own.inTransaction(Isolation.REPEATABLE_READ, call)::block)
                    .isInstanceOf(LockConfigurationException.class)
                    .hasMessageContaining("REPEATABLE_READ");
            own.inTransaction(Isolation.REPEATABLE_READ, own.bank().separately(account, TOKEN))
                    .block(PATIENCE);
            assertThat(own.isLocked(account)).isFalse();
        }
    }

    @Test
    void transactionThatCannotBeWatchedIsNotJoined() {
        var noBean = new R2dbcTransactionManager(app.client.getConnectionFactory());
        assertThatThrownBy(
                        TransactionalOperator.create(noBean).transactional(bank.locked(account, () -> deposit))::block)
                .isInstanceOf(LockConfigurationException.class)
                .hasMessageContaining("as a bean");
    }

    /** Only PostgreSQL can be made to refuse a commit. For the others this plays a cluster's conflict. */
    @Test
    void refusedCommitReleasesAtOnce() {
        Mono<?> call = TestDatabase.PRODUCT == Product.POSTGRESQL
                ? bank.transactional(
                        account,
                        Flux.fromIterable(TestDatabase.BREAK_DEFERRED_CONSTRAINT)
                                .concatMap(sql -> app.client.sql(sql).then())
                                .then())
                : bank.transactional(account, deposit)
                        .contextWrite(ReactiveApp.around(
                                "commitTransaction",
                                real -> Mono.error(new R2dbcRollbackException("Deadlock", "40001"))));
        assertThatThrownBy(() -> call.block(PATIENCE)).isInstanceOf(DataAccessException.class);
        assertThat(app.isLocked(account)).isFalse();
    }

    /** The connection to a real server is cut. In-memory H2 has none, so there the driver's error is played. */
    @Test
    void lostCommitReplyKeepsTheKey() {
        try (FaultyProxy network = new FaultyProxy(TestDatabase.PORT);
                ReactiveApp proxied = new ReactiveApp(network.port(), 1)) {
            long id = proxied.newAccount();
            Mono<Long> call = proxied.bank()
                    .transactional(id, proxied.bank().add(id, 1))
                    .contextWrite(ReactiveApp.around("commitTransaction", real -> {
                        network.holdReplies(true);
                        Pause.inBackground(() -> proxied.cutOnceCommitted(network, id));
                        return TestDatabase.PRODUCT == Product.H2
                                ? real.then(Mono.error(new R2dbcNonTransientResourceException("Broken", "90067")))
                                : real;
                    }));
            assertThat(call.toFuture()).failsWithin(PATIENCE).withThrowableOfType(ExecutionException.class);
            assertThat(proxied.committedBalance(id)).isEqualTo(OPENING_BALANCE + 1);
            assertThat(proxied.isLocked(id)).isTrue();
        }
    }

    @Test
    void whatCannotBeGuardedStopsStartup() {
        assertStartupFails(Fenced.class, "the fence needs JDBC or JPA");
        assertStartupFails(OnABlockingManager.class, "the fence needs JDBC or JPA", "ticketlock.fence.enabled=true");
        assertStartupFails(OnABlockingManager.class, "Name an R2dbcTransactionManager");
    }

    private static void assertStartupFails(Class<?> bean, String reason, String... properties) {
        try (LockingApp refused = new LockingApp()) {
            refused.context.registerBean(
                    JdbcTransactionManager.class, () -> new JdbcTransactionManager(refused.database.dataSource()));
            refused.context.registerBean(bean);
            assertThatThrownBy(() -> refused.start(properties))
                    .hasStackTraceContaining(bean.getSimpleName() + ".work")
                    .hasStackTraceContaining(reason);
        }
    }

    static class Fenced {
        @DistributedLock(name = "job", fenced = true)
        public Mono<Void> work() {
            return Mono.empty();
        }
    }

    static class OnABlockingManager {
        @DistributedLock("job")
        @Transactional
        public Flux<Void> work() {
            return Flux.empty();
        }
    }
}
