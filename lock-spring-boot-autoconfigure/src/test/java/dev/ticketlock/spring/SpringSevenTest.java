package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.client.Ticket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;

/** What only Spring Framework 7 has. */
class SpringSevenTest {
    private final ApplicationContextRunner app =
            Apps.configured().withPropertyValues("ticketlock.embedded.enabled=true");

    @EnableResilientMethods
    static class Flaky {
        @Retryable(delay = 0)
        @DistributedLock(name = "a", maxWait = "0s")
        void work(List<Long> tokens) {
            tokens.add(CurrentLock.ticket().token());
            if (tokens.size() < 3) {
                throw new IllegalStateException();
            }
        }
    }

    @Test
    void eachRetryTakesTheLockAfresh() {
        List<Long> tokens = new ArrayList<>();
        app.withBean(Flaky.class).run(context -> context.getBean(Flaky.class).work(tokens));
        assertThat(tokens).hasSize(3).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aCachedTestContextLocksAgainAfterItsPause() {
        app.run(context -> {
            LockTemplate template = context.getBean(LockTemplate.class);
            long before = template.execute("a", Ticket::token);
            context.pause();
            context.restart();
            assertThat(template.execute("a", Ticket::token)).isGreaterThan(before);
        });
    }
}
