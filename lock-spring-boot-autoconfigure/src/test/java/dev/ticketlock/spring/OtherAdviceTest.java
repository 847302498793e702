package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.internal.LockListener;
import dev.ticketlock.spring.internal.LockTrace;
import dev.ticketlock.spring.test.TestLocks;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;

/** The lock's place among Spring's other annotations on one method. */
class OtherAdviceTest {
    @AutoClose
    private final TestLocks locks = TestLocks.start();

    private final ApplicationContextRunner app = Apps.connectedTo(locks);

    @EnableAsync
    static class Background {
        @Async
        @DistributedLock(name = "a", maxWait = "30s")
        CompletableFuture<Thread> work() {
            CurrentLock.ticket("a");
            return CompletableFuture.completedFuture(Thread.currentThread());
        }
    }

    @Test
    void anAsyncMethodWaitsAndHoldsOnTheExecutorsThread() {
        app.withBean(Background.class).run(context -> {
            CompletableFuture<Thread> result;
            try (Ticket other = locks.hold("a")) {
                result = context.getBean(Background.class).work();
                assertThat(result).isNotDone();
            }
            assertThat(result.get()).isNotSameAs(Thread.currentThread());
        });
    }

    @EnableCaching
    static class Cached {
        private final AtomicInteger loads = new AtomicInteger();

        @Cacheable("prices")
        @DistributedLock(name = "a", maxWait = "30s")
        int price(String sku) {
            return loads.incrementAndGet();
        }
    }

    @Test
    void theCacheIsReadUnderTheLockSoThatOnlyOneCallerLoads() {
        app.withBean(Cached.class)
                .withBean(CacheManager.class, ConcurrentMapCacheManager::new)
                .run(context -> {
                    CompletableFuture<Integer> waiter;
                    try (Ticket loader = locks.hold("a")) {
                        waiter = CompletableFuture.supplyAsync(
                                () -> context.getBean(Cached.class).price("A-17"));
                        await().during(Duration.ofMillis(200)).until(() -> !waiter.isDone());
                        context.getBean(CacheManager.class).getCache("prices").put("A-17", 99);
                    }
                    assertThat(waiter.get()).isEqualTo(99);
                });
    }

    @EnableMethodSecurity
    static class Secured {
        @PreAuthorize("hasRole('ADMIN')")
        @DistributedLock(name = "a", maxWait = "0s")
        void work() {}
    }

    @Test
    void aCallerWhoIsDeniedNeverAsksForTheLock() {
        app.withBean(Secured.class).run(context -> {
            try (Ticket other = locks.hold("a")) {
                SecurityContextHolder.getContext()
                        .setAuthentication(new TestingAuthenticationToken("u", "", "ROLE_USER"));
                assertThatThrownBy(context.getBean(Secured.class)::work).isInstanceOf(AccessDeniedException.class);
                SecurityContextHolder.getContext()
                        .setAuthentication(new TestingAuthenticationToken("a", "", "ROLE_ADMIN"));
                assertThatThrownBy(context.getBean(Secured.class)::work).isInstanceOf(LockTimeoutException.class);
            } finally {
                SecurityContextHolder.clearContext();
            }
        });
    }

    @EnableScheduling
    static class Job {
        private final AtomicInteger runs;

        Job(AtomicInteger runs) {
            this.runs = runs;
        }

        @Scheduled(fixedDelay = 10)
        @DistributedLock(name = "job", skipIfLocked = true, holdAtLeast = "100s")
        void run() {
            runs.incrementAndGet();
        }
    }

    @Test
    void aScheduledJobRunsOnOneInstanceWhileItsKeyIsKept() {
        AtomicInteger runs = new AtomicInteger();
        AtomicInteger firings = new AtomicInteger();
        ApplicationContextRunner instance = app.withBean(AtomicInteger.class, () -> runs)
                .withBean(Job.class)
                .withBean(LockListener.class, () -> (plan, keys) -> {
                    firings.incrementAndGet();
                    return new LockTrace() {};
                });
        instance.run(one -> instance.run(other -> {
            int before = firings.get();
            await().until(() -> firings.get() > before + 20);
        }));
        assertThat(runs).hasValue(1);
    }
}
