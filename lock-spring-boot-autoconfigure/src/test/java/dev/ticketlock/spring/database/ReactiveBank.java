package dev.ticketlock.spring.database;

import dev.ticketlock.spring.DistributedLock;
import java.util.function.Supplier;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs whatever a test passes in, under each kind of reactive lock. */
public class ReactiveBank {
    private final DatabaseClient client;

    ReactiveBank(DatabaseClient client) {
        this.client = client;
    }

    /** Reads and writes in separate statements, with neither a lock nor a transaction of its own. */
    public Mono<Long> add(long id, long amount) {
        return client.sql("SELECT balance FROM account WHERE id = " + id)
                .map(row -> row.get(0, Long.class) + amount)
                .one()
                .delayUntil(balance -> client.sql("UPDATE account SET balance = " + balance + " WHERE id = " + id)
                        .then());
    }

    @DistributedLock(name = "account", key = "#id")
    public <T> Mono<T> locked(Long id, Supplier<Mono<T>> work) {
        return work.get();
    }

    @DistributedLock(name = "account", key = "#id")
    public <T> Flux<T> stream(long id, Flux<T> work) {
        return work;
    }

    @DistributedLock(name = "account", key = "#id", skipIfLocked = true)
    public <T> Mono<T> unlessLocked(long id, Mono<T> work) {
        return work;
    }

    @DistributedLock(name = "account", key = "#id", maxWait = "0s")
    public <T> Mono<T> atOnce(long id, Mono<T> work) {
        return work;
    }

    @DistributedLock(name = "account", key = "#id", lease = "2s", minWorkBudget = "1s")
    public <T> Mono<T> briefly(long id, Mono<T> work) {
        return work;
    }

    @DistributedLock(name = "account", key = "#id")
    @Transactional
    public <T> Mono<T> transactional(long id, Mono<T> work) {
        return work;
    }

    @DistributedLock(name = "account", key = "#id")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public <T> Mono<T> separately(long id, Mono<T> work) {
        return work;
    }
}
