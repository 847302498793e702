package dev.ticketlock.spring.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.autoconfigure.LockClientAutoConfiguration;
import dev.ticketlock.autoconfigure.TicketLockAutoConfiguration;
import dev.ticketlock.autoconfigure.data.FenceAutoConfiguration;
import dev.ticketlock.autoconfigure.data.FreshReadsAutoConfiguration;
import dev.ticketlock.autoconfigure.reactive.ReactiveLockAutoConfiguration;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.server.HeldLock;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.spring.LockTemplate;
import dev.ticketlock.testing.FaultyProxy;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** An application with its own lock server and its own database, which has a table of accounts. */
class LockingApp implements AutoCloseable {
    static final long OPENING_BALANCE = 100;
    static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final AtomicLong IDS = new AtomicLong();

    final TestDatabase database = new TestDatabase();
    final JdbcTemplate observer = database.observer();
    final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final LockServer server =
            LockServer.builder().host("127.0.0.1").port(0).start();

    LockingApp() {
        observer.execute(
                "CREATE TABLE account (id BIGINT PRIMARY KEY, balance BIGINT NOT NULL CHECK (balance < 1000000))");
    }

    final void start(String... properties) {
        TestPropertyValues.of("ticketlock.addresses=127.0.0.1:" + server.port(), "ticketlock.max-wait=60s")
                .and(properties)
                .applyTo(context);
        context.register(Transactions.class);
        context.register(Configurations.getClasses(AutoConfigurations.of(
                LockClientAutoConfiguration.class,
                TicketLockAutoConfiguration.class,
                FenceAutoConfiguration.class,
                FreshReadsAutoConfiguration.class,
                ReactiveLockAutoConfiguration.class)));
        context.refresh();
    }

    static long newId() {
        return IDS.incrementAndGet();
    }

    static String key(long account) {
        return "account:" + account;
    }

    static void eventually(Callable<Boolean> condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(PATIENCE)
                .dontCatchUncaughtExceptions()
                .until(condition);
    }

    LockTemplate locks() {
        return context.getBean(LockTemplate.class);
    }

    LockServer server() {
        return server;
    }

    long newAccount() {
        long id = newId();
        observer.update("INSERT INTO account VALUES (?, ?)", id, OPENING_BALANCE);
        return id;
    }

    long committedBalance(long account) {
        return observer.queryForObject("SELECT balance FROM account WHERE id = ?", Long.class, account);
    }

    /** Loses the reply to a commit that changes the balance, which the proxy must be holding back. */
    void cutOnceCommitted(FaultyProxy network, long account) {
        eventually(() -> committedBalance(account) != OPENING_BALANCE);
        network.cut();
        network.holdReplies(false);
    }

    /** The holder's token, or 0 if the key is free, after every release that has been handed off so far. */
    long token(long account) {
        context.getBean(LockClient.class)
                .acquire(LockRequest.of("barrier:" + newId(), Duration.ZERO))
                .release();
        return held(account).mapToLong(HeldLock::token).sum();
    }

    boolean isLocked(long account) {
        return token(account) != 0;
    }

    int waiters(long account) {
        return held(account).mapToInt(HeldLock::queueLength).sum();
    }

    private Stream<HeldLock> held(long account) {
        return server().heldLocks(key(account), 1000).stream()
                .filter(held -> held.key().equals(key(account)));
    }

    /** Fails well before the default lease would have freed the key. */
    void assertReleased(long account) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .dontCatchUncaughtExceptions()
                .untilAsserted(() -> assertThat(isLocked(account)).as("locked").isFalse());
    }

    @Override
    public void close() {
        context.close();
        server.close();
    }

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement(proxyTargetClass = true)
    static class Transactions {}
}
