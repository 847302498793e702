package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.InvalidLockKeyException;
import dev.ticketlock.client.LeaseOverrunException;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.spring.test.AutoConfigureTicketLock;
import dev.ticketlock.spring.test.TestLocks;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@SpringJUnitConfig(CompletionStageTest.Stages.class)
@AutoConfigureTicketLock
class CompletionStageTest {
    private static final Duration SOON = Duration.ofSeconds(20);

    private final String key = UUID.randomUUID().toString();
    private final CompletableFuture<String> work = new CompletableFuture<>();

    @Autowired
    Stages stages;

    @Autowired
    LockTemplate template;

    @Autowired
    TestLocks locks;

    static class Stages {
        @DistributedLock(key = "#key", maxWait = "0s")
        CompletableFuture<String> future(String key, Supplier<CompletableFuture<String>> body) {
            return body.get();
        }

        @DistributedLock(key = "#key")
        CompletionStage<String> stage(String key, CompletionStage<String> result) {
            return result;
        }
    }

    private static void assertFailsWith(CompletableFuture<?> result, Class<? extends Throwable> type) {
        assertThat(result).failsWithin(SOON).withThrowableThat().withCauseInstanceOf(type);
    }

    @Test
    void isLockedUntilTheStageCompletes() {
        CompletionStage<String> result = stages.stage(key, work.minimalCompletionStage());
        assertThat(locks.isHeld(key)).isTrue();
        work.complete("done");
        assertThat(result).succeedsWithin(SOON).isEqualTo("done");
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void releasesWhenTheStageFails() {
        CompletableFuture<String> result = stages.future(key, () -> work.thenApply(String::strip));
        work.completeExceptionally(new IOException());
        assertFailsWith(result, IOException.class);
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void releasesWhenThereIsNoStage() {
        assertThat(stages.future(key, () -> null)).isNull();
        assertThatIllegalStateException()
                .isThrownBy(() -> stages.future(key, () -> {
                    throw new IllegalStateException();
                }));
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void reportsLockFailuresThroughTheStage() {
        assertFailsWith(stages.future(null, () -> work), InvalidLockKeyException.class);
        stages.future(key, () -> work);
        // The first call has left this thread, so the second is no re-entry.
        assertFailsWith(stages.future(key, () -> work), LockTimeoutException.class);
        work.complete("done");
    }

    @Test
    void aCallersCancelDoesNotReleaseEarly() {
        stages.future(key, () -> work).cancel(true);
        assertThat(work).isNotDone();
        assertThat(locks.isHeld(key)).isTrue();
        work.complete("done");
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void anOverrunFailsTheStage() {
        CompletableFuture<String> result = stages.future(key, () -> work);
        locks.endLease(key);
        work.complete("done");
        assertFailsWith(result, LeaseOverrunException.class);
    }

    @Test
    void aReenteredStageKeepsTheKeyAfterTheOuterCall() {
        template.run(key, ticket -> stages.future(key, () -> work));
        assertThat(locks.isHeld(key)).isTrue();
        work.complete("done");
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void theTemplateHoldsTheKeyForAStageToo() {
        template.execute(key, ticket -> work).cancel(true);
        assertThat(locks.isHeld(key)).isTrue();
        work.complete("done");
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void theTemplateRefusesAPublisher() {
        assertThatThrownBy(() -> template.execute(key, ticket -> new SubmissionPublisher<String>()))
                .hasMessageContaining("would run after the release");
        assertThat(locks.isHeld(key)).isFalse();
    }
}
