package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.spring.internal.LockListener;
import dev.ticketlock.spring.internal.LockPlan;
import dev.ticketlock.spring.internal.LockTrace;
import dev.ticketlock.spring.test.TestLocks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** How attributes, the transaction's timeout and the properties make the request. */
class BudgetTest {
    @AutoClose
    private final TestLocks locks = TestLocks.start();

    @AutoClose
    private final NoteDatabase database = new NoteDatabase();

    private final List<LockPlan> plans = new ArrayList<>();
    private final JdbcTransactionManager manager = new JdbcTransactionManager(database);
    private final ApplicationContextRunner app = Apps.sharing(locks)
            .withUserConfiguration(Apps.Transactions.class)
            .withBean(PlatformTransactionManager.class, () -> manager)
            .withBean(Budgets.class)
            .withBean(LockListener.class, () -> (plan, keys) -> {
                plans.add(plan);
                return new LockTrace() {};
            });

    static class Budgets {
        @DistributedLock("a")
        @Transactional
        Duration untimed() {
            return CurrentLock.ticket().remaining();
        }

        @DistributedLock("a")
        @Transactional(timeout = 60)
        Duration timed() {
            return CurrentLock.ticket().remaining();
        }

        @DistributedLock(name = "a", minWorkBudget = "PT1S", lease = "${shop.lease:7500ms}", maxWait = " 2 S ")
        @Transactional(timeout = 60)
        Duration explicit() {
            return CurrentLock.ticket().remaining();
        }

        @DistributedLock(name = "${shop.job:job}", holdAtLeast = "250s", skipIfLocked = true)
        void kept() {}
    }

    private void assertLastPlan(long waitSeconds, long leaseSeconds, long budgetMillis) {
        LockPlan plan = plans.get(plans.size() - 1);
        assertThat(List.of(plan.maxWait(), plan.lease(), plan.minWorkBudget()))
                .containsExactly(
                        Duration.ofSeconds(waitSeconds),
                        Duration.ofSeconds(leaseSeconds),
                        Duration.ofMillis(budgetMillis));
    }

    @Test
    void theAttributeBeatsTheTimeoutWhichBeatsTheProperty() {
        app.run(context -> {
            Budgets budgets = context.getBean(Budgets.class);
            assertThat(budgets.untimed()).isBetween(Duration.ofSeconds(5), Duration.ofSeconds(30));
            assertLastPlan(5, 30, 5_000);
            assertThat(budgets.timed()).isGreaterThan(Duration.ofSeconds(50));
            assertLastPlan(5, 63, 60_250);
            assertThat(budgets.explicit()).isLessThan(Duration.ofSeconds(8));
            assertLastPlan(2, 8, 1_000);
            budgets.kept();
            assertLastPlan(0, 250, 5_000);
            assertThat(locks.isHeld("job")).isTrue();
        });
    }

    @Test
    void theManagersDefaultTimeoutCounts() {
        manager.setDefaultTimeout(40);
        app.run(context -> context.getBean(Budgets.class).untimed());
        assertLastPlan(5, 43, 40_250);
    }

    @Test
    void aTimeoutThatNoLeaseCoversStopsStartup() {
        manager.setDefaultTimeout(300);
        assertThat(Apps.refusal(app)).hasMessageContainingAll("Budgets.untimed", "250");
    }

    @Test
    void thePropertiesAreTheDefaults() {
        app.withPropertyValues("ticketlock.max-wait=1500ms", "ticketlock.lease=20s", "ticketlock.min-work-budget=3s")
                .run(context -> {
                    context.getBean(Budgets.class).untimed();
                    assertLastPlan(2, 20, 3_000);
                    context.getBean(LockTemplate.class).run("a", ticket -> {});
                    assertLastPlan(2, 20, 3_000);
                    context.getBean(LockTemplate.class).tryRun("a", ticket -> {});
                    assertLastPlan(0, 20, 3_000);
                });
    }

    @Test
    void aCommitNeedsTheMarginAndNotJustALiveLease() {
        LockOptions options =
                LockOptions.defaults().withLease(Duration.ofSeconds(7)).withMinWorkBudget(Duration.ZERO);
        app.withPropertyValues("ticketlock.commit-margin=6900ms").run(context -> {
            assertThatThrownBy(() -> context.getBean(LockTemplate.class)
                            .run(
                                    "a",
                                    options,
                                    ticket -> new TransactionTemplate(manager).executeWithoutResult(status -> {
                                        database.write("late");
                                        await().until(() -> ticket.remaining().toMillis() < 6900);
                                    })))
                    .isInstanceOf(LeaseExpiredException.class)
                    .hasMessageContaining("6900 ms");
            assertThat(database.hasCommitted("late")).isFalse();
        });
    }
}
