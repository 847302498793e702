package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ticketlock.client.InsufficientLeaseException;
import dev.ticketlock.client.LeaseOverrunException;
import dev.ticketlock.client.LockInterruptedException;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.client.UnsupportedDurationException;
import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.test.AutoConfigureTicketLock;
import dev.ticketlock.spring.test.TestLocks;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** Locked calls outside transactions: re-entry, skipping, keeping and overrunning. */
@SpringJUnitConfig(ScopeTest.Jobs.class)
@AutoConfigureTicketLock
class ScopeTest {
    private static final LockOptions NO_WAIT = LockOptions.defaults().withMaxWait(Duration.ZERO);

    private final String key = UUID.randomUUID().toString();
    private final String other = "other" + key;

    @Autowired
    Jobs jobs;

    @Autowired
    LockTemplate template;

    @Autowired
    TestLocks locks;

    static class Jobs {
        @DistributedLock(key = "#key", maxWait = "0s")
        void locked(String key, Runnable body) {
            body.run();
        }

        @DistributedLock(key = "#key", maxWait = "0s", condition = "#condition")
        void conditional(String key, Boolean condition, Runnable body) {
            body.run();
        }

        @DistributedLock(key = "#key", skipIfLocked = true)
        void skipping(String key, Runnable body) {
            body.run();
        }

        @DistributedLock(key = "#key", skipIfLocked = true)
        Optional<String> optional(String key) {
            return Optional.of("ran");
        }

        @DistributedLock(key = "#key", skipIfLocked = true, maxWait = "30s")
        Optional<String> patient(String key) {
            return Optional.of("ran");
        }

        @DistributedLock(key = "#key", holdAtLeast = "100s")
        void kept(String key, Runnable body) {
            body.run();
        }

        void bypassingTheProxy(String key) {
            locked(key, CurrentLock::ticket);
        }
    }

    @Test
    void theBodyDoesNotRunWithoutTheLock() {
        try (Ticket held = locks.hold(key)) {
            assertThatThrownBy(() -> jobs.locked(key, Apps::mustNotRun)).isInstanceOf(LockTimeoutException.class);
        }
    }

    @Test
    void anInterruptedCallerDoesNotRunAndKeepsItsFlag() {
        try (Ticket held = locks.hold(key)) {
            Thread.currentThread().interrupt();
            Throwable thrown = catchThrowable(() -> template.run(key, ticket -> Apps.mustNotRun()));
            assertThat(Thread.interrupted()).isTrue();
            assertThat(thrown).isInstanceOf(LockInterruptedException.class);
        }
    }

    @Test
    void aBodyThatIsInterruptedStillReleases() {
        template.run(key, ticket -> Thread.currentThread().interrupt());
        assertThat(Thread.interrupted()).isTrue();
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void checkedExceptionsAndErrorsPassThroughAndRelease() {
        for (Throwable own : List.of(new IOException(), new StackOverflowError())) {
            assertThatThrownBy(() -> template.run(key, ticket -> {
                        throw own;
                    }))
                    .isSameAs(own)
                    .hasNoSuppressedExceptions();
            assertThat(locks.isHeld(key)).isFalse();
        }
    }

    @Test
    void reentryReusesTheTicketAndTheOutermostScopeReleases() {
        template.run(key, outer -> {
            jobs.locked(key, () -> assertThat(CurrentLock.ticket()).isSameAs(outer));
            assertThat(jobs.optional(key)).contains("ran");
            assertThat(locks.isHeld(key)).isTrue();
        });
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void reentryAsksOnlyForTheKeysNotYetHeld() {
        template.run(key, outer -> {
            template.run(List.of(key, other), inner -> {
                assertThat(inner.keys()).containsExactly(other);
                assertThat(CurrentLock.ticket()).isSameAs(inner);
                assertThat(CurrentLock.ticket(key)).isSameAs(outer);
            });
            assertThat(CurrentLock.ticket()).isSameAs(outer);
            assertThat(locks.isHeld(other)).isFalse();
            assertThat(locks.isHeld(key)).isTrue();
        });
    }

    @Test
    void reentryFailsOnlyIfAnExplicitBudgetNoLongerFits() {
        LockOptions brief =
                LockOptions.defaults().withLease(Duration.ofSeconds(4)).withMinWorkBudget(Duration.ZERO);
        template.run(key, brief, outer -> {
            assertThat(template.tryRun(key, inner -> {})).isTrue();
            LockOptions demanding = LockOptions.defaults().withMinWorkBudget(Duration.ofSeconds(10));
            assertThatThrownBy(() -> template.run(key, demanding, inner -> Apps.mustNotRun()))
                    .isInstanceOf(InsufficientLeaseException.class)
                    .hasMessageContainingAll(key, "10000 ms");
        });
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void reentryIntoAnEndedLeaseDoesNotRun() {
        assertThatThrownBy(() -> template.run(key, outer -> {
                    locks.endLease(key);
                    template.run(List.of(key, other), inner -> Apps.mustNotRun());
                }))
                .isInstanceOf(InsufficientLeaseException.class);
        assertThat(locks.isHeld(other)).isFalse();
    }

    @Test
    void aNestedTimeoutListsTheKeysAlreadyHeld() {
        try (Ticket held = locks.hold(other)) {
            assertThatThrownBy(() ->
                            template.run(key, outer -> template.run(List.of(key, other), NO_WAIT, inner -> {})))
                    .isInstanceOf(LockTimeoutException.class)
                    .hasMessageContainingAll(other, "already holds '" + key + "'", "outermost");
        }
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void anotherApplicationOnTheSameThreadIsAnotherHolder() {
        Apps.connectedTo(locks)
                .run(second -> template.run(
                        key,
                        ticket -> assertThat(second.getBean(LockTemplate.class).tryRun(key, inner -> {}))
                                .isFalse()));
    }

    @Test
    void currentLockExposesACallThatBypassedTheProxy() {
        assertThatIllegalStateException()
                .isThrownBy(() -> jobs.bypassingTheProxy(key))
                .withMessageContaining("proxy");
        template.run(
                key,
                ticket -> assertThatIllegalStateException()
                        .isThrownBy(() -> CurrentLock.ticket(other))
                        .withMessageContaining(other));
    }

    @Test
    void onlyAFalseConditionLeavesTheLockOut() {
        AtomicInteger runs = new AtomicInteger();
        try (Ticket held = locks.hold(key)) {
            jobs.conditional(key, false, runs::incrementAndGet);
            jobs.conditional(null, false, runs::incrementAndGet);
            assertThatThrownBy(() -> jobs.conditional(key, true, Apps::mustNotRun))
                    .isInstanceOf(LockTimeoutException.class);
            assertThatThrownBy(() -> jobs.conditional(key, null, Apps::mustNotRun))
                    .hasMessageContainingAll("conditional", "#condition", "null");
        }
        assertThat(runs).hasValue(2);
    }

    @Test
    void skipsWhileAnotherHolderHasTheKey() {
        try (Ticket held = locks.hold(key)) {
            jobs.skipping(key, Apps::mustNotRun);
            assertThat(jobs.optional(key)).isEmpty();
            assertThat(template.tryExecute(key, ticket -> "ran")).isEmpty();
            assertThat(template.tryRun(List.of(key, other), ticket -> Apps.mustNotRun()))
                    .isFalse();
        }
        assertThat(jobs.optional(key)).contains("ran");
        assertThat(template.tryExecute(key, ticket -> "ran")).contains("ran");
        assertThat(template.tryRun(List.of(key, other), ticket -> {})).isTrue();
    }

    @Test
    void skippingWaitsWhenMaxWaitIsSet() {
        Ticket held = locks.hold(key);
        CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(held::close);
        assertThat(jobs.patient(key)).contains("ran");
    }

    @Test
    void anInnerLocksTimeoutIsNotASkip() {
        try (Ticket held = locks.hold(other)) {
            assertThatThrownBy(() -> jobs.skipping(key, () -> jobs.locked(other, Apps::mustNotRun)))
                    .isInstanceOf(LockTimeoutException.class);
        }
    }

    @Test
    void holdAtLeastKeepsTheKeyAfterAnException() {
        assertThatIllegalStateException()
                .isThrownBy(() -> jobs.kept(key, () -> {
                    throw new IllegalStateException();
                }));
        assertThat(jobs.optional(key)).isEmpty();
    }

    @Test
    void holdAtLeastAppliesOnReentry() {
        jobs.locked(key, () -> jobs.kept(key, () -> {}));
        assertThat(locks.isHeld(key)).isTrue();
    }

    @Test
    void holdAtLeastReleasesWhenItsTimeIsUpAndNotAtTheEndOfTheLease() {
        Duration keep = Duration.ofMillis(300);
        long start = System.nanoTime();
        template.run(
                key, LockOptions.defaults().withHoldAtLeast(keep).withLease(Duration.ofSeconds(250)), ticket -> {});
        locks.hold(key).close();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(keep);
    }

    @Test
    void holdAtLeastOutlastsAShutdown() {
        Apps.connectedTo(locks)
                .withBean(Jobs.class)
                .run(context -> context.getBean(Jobs.class).kept(key, () -> {}));
        assertThat(locks.isHeld(key)).isTrue();
    }

    @Test
    void anOverrunIsThrownAfterTheWorkOrAddedToItsException() {
        assertThatThrownBy(() -> jobs.locked(key, () -> locks.endLease(key)))
                .isInstanceOf(LeaseOverrunException.class)
                .hasMessageContainingAll("Jobs.locked", key);

        RuntimeException own = new IllegalArgumentException();
        assertThatThrownBy(() -> jobs.locked(key, () -> {
                    locks.endLease(key);
                    throw own;
                }))
                .isSameAs(own);
        assertThat(own.getSuppressed()).singleElement().isInstanceOf(LeaseOverrunException.class);
    }

    @Test
    void theTemplateRefusesBadOptionsBeforeItRuns() {
        LockOptions options = LockOptions.defaults();
        Map<LockOptions, Class<?>> refusals = Map.of(
                options.withMaxWait(Duration.ofSeconds(256)), UnsupportedDurationException.class,
                options.withMaxWait(Duration.ofSeconds(-1)), UnsupportedDurationException.class,
                options.withLease(Duration.ZERO), UnsupportedDurationException.class,
                options.withHoldAtLeast(Duration.ofSeconds(251)), UnsupportedDurationException.class,
                options.withMinWorkBudget(Duration.ofSeconds(-1)), UnsupportedDurationException.class,
                options.withLease(Duration.ofSeconds(2)), InsufficientLeaseException.class,
                options.withFenced(true), LockConfigurationException.class);
        refusals.forEach((bad, type) -> assertThatThrownBy(() -> template.run(key, bad, ticket -> Apps.mustNotRun()))
                .isInstanceOf(type));
        assertThat(locks.isHeld(key)).isFalse();
    }
}
