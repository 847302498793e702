package com.example;

import dev.ticketlock.spring.CurrentLock;
import dev.ticketlock.spring.DistributedLock;
import jakarta.persistence.EntityManager;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

@Service
class Bank {
    private final EntityManager entities;

    Bank(EntityManager entities) {
        this.entities = entities;
    }

    @DistributedLock(name = "account", key = "#id", fenced = true, maxWait = "1s")
    @Transactional
    public long deposit(long id) {
        entities.find(Account.class, id).balance++;
        return CurrentLock.ticket().token();
    }

    @DistributedLock(name = "account", key = "#id", lease = "1s", minWorkBudget = "100ms")
    @Transactional
    public void depositTooSlowly(long id) throws InterruptedException {
        entities.find(Account.class, id).balance++;
        Thread.sleep(1000);
    }

    @DistributedLock(name = "account", key = "#id")
    public <T> Mono<T> whileLocked(long id, Mono<T> work) {
        return work;
    }
}
