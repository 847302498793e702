package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.spring.test.AutoConfigureTicketLock;
import dev.ticketlock.spring.test.TestLocks;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A test slice, so that everything here also passes through the test support. */
@DataJpaTest(showSql = false)
@AutoConfigureTicketLock
@Import(Bank.class)
@Transactional(propagation = Propagation.NOT_SUPPORTED)
class BankTest {
    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.incrementAndGet();
    private final String key = "account:" + id;

    @Autowired
    Bank bank;

    @Autowired
    JdbcTemplate jdbc;

    @BeforeEach
    void openAccount() {
        jdbc.update("insert into account (id, balance) values (?, 0)", id);
    }

    @Test
    void anEntityLoadedBeforeTheLockLosesNoUpdate(
            @Autowired TransactionTemplate transactions, @Autowired EntityManager entities) {
        transactions.executeWithoutResult(status -> {
            assertThat(entities.find(Account.class, id).balance).isZero();
            CompletableFuture.runAsync(() -> bank.deposit(id)).join();
            bank.deposit(id);
        });

        assertThat(balance()).isEqualTo(2);
    }

    @Test
    void theFenceRefusesATokenLowerThanItHasSeen() {
        long token = bank.deposit(id);
        assertThat(jdbc.update("update ticketlock_fence set token = token + 1000 where token = ?", token))
                .isOne();

        assertThatThrownBy(() -> bank.deposit(id)).isInstanceOf(LeaseExpiredException.class);
        assertThat(balance()).isOne();
    }

    @Test
    void aMethodThatOutlivesItsLeaseRollsBack() {
        assertThatThrownBy(() -> bank.depositTooSlowly(id)).isInstanceOf(LeaseExpiredException.class);
        assertThat(balance()).isZero();
    }

    @Test
    void subscriptionsTakeTurns() {
        AtomicInteger total = new AtomicInteger();
        Mono<Integer> increment =
                Mono.fromSupplier(total::get).delayElement(Duration.ofMillis(5)).doOnNext(read -> total.set(read + 1));

        Flux.range(0, 20).flatMap(turn -> bank.whileLocked(id, increment)).blockLast(Duration.ofSeconds(30));

        assertThat(total).hasValue(20);
    }

    @Test
    void aTestCanHoldAKeyAndEndItsLease(@Autowired TestLocks locks) {
        locks.hold(key);
        assertThatThrownBy(() -> bank.deposit(id)).isInstanceOf(LockTimeoutException.class);

        locks.endLease(key);
        bank.deposit(id);

        assertThat(balance()).isOne();
    }

    private int balance() {
        return jdbc.queryForObject("select balance from account where id = ?", Integer.class, id);
    }
}
