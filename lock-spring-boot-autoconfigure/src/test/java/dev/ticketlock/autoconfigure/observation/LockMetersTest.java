package dev.ticketlock.autoconfigure.observation;

import static dev.ticketlock.autoconfigure.observation.ObservedApplication.RUNNER;
import static dev.ticketlock.autoconfigure.observation.ObservedApplication.STOCK;
import static dev.ticketlock.autoconfigure.observation.ObservedApplication.takeElsewhere;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.client.LeaseOverrunException;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.LockTemplate;
import dev.ticketlock.spring.internal.LockListener;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

class LockMetersTest {
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final ApplicationContextRunner runner = RUNNER.withBean(MeterRegistry.class, () -> meters)
            .withBean(ObservationRegistry.class, this::observations)
            .withBean(PlatformTransactionManager.class, LosesCommitReplies::new);

    private ObservationRegistry observations() {
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(new DefaultMeterObservationHandler(meters));
        return registry;
    }

    @Test
    void withoutARegistryNothingListens() {
        RUNNER.run(
                context -> assertThat(context).hasSingleBean(LockTemplate.class).doesNotHaveBean(LockListener.class));
    }

    @Test
    void waitsAreCountedByOutcomeAndReentryIsNone() {
        runner.run(context -> {
            LockTemplate locks = context.getBean(LockTemplate.class);
            takeElsewhere(context, "stock:taken");

            locks.run("free", STOCK, outer -> locks.run("free", STOCK, inner -> {}));
            locks.tryRun("taken", STOCK, ticket -> {});
            assertThatThrownBy(() -> locks.run("taken", STOCK.withMaxWait(Duration.ZERO), ticket -> {}))
                    .isInstanceOf(LockTimeoutException.class);

            for (String outcome : List.of("acquired", "skipped", "timeout")) {
                assertThat(value("acquisitions", "name", "stock", "outcome", outcome))
                        .isOne();
                assertThat(value("wait", "name", "stock", "outcome", outcome)).isOne();
            }
            assertThat(value("acquisitions", "outcome", "unavailable")).isZero();
            assertThat(value("hold", "outcome", "released")).isOne();
            assertThat(value("locks.waiting")).isZero();
            assertThat(value("connected")).isOne();
            assertThat(value("connections")).isOne();
        });
    }

    @Test
    void theGaugesFollowACall() {
        runner.run(context -> {
            LockTemplate locks = context.getBean(LockTemplate.class);
            Ticket other = takeElsewhere(context, "report");

            CompletableFuture<List<Double>> whileHeld = CompletableFuture.supplyAsync(
                    () -> locks.execute("report", ticket -> List.of(value("locks.waiting"), value("locks.held"))));
            await().ignoreExceptions().until(() -> value("locks.waiting", "name", "none") == 1);
            other.close();

            assertThat(whileHeld.join()).containsExactly(0.0, 1.0);
            assertThat(value("locks.held")).isZero();
        });
    }

    @Test
    void troubleWithALeaseIsCounted() {
        runner.run(context -> {
            LockTemplate locks = context.getBean(LockTemplate.class);
            TransactionTemplate transactions =
                    new TransactionTemplate(context.getBean(PlatformTransactionManager.class));

            // To release a ticket ends its lease at once.
            assertThatThrownBy(() -> locks.run("a", STOCK, ticket -> transactions.execute(status -> ticket.release())))
                    .isInstanceOf(LeaseExpiredException.class);
            assertThatThrownBy(() -> locks.run("b", STOCK, ticket -> transactions.execute(status -> "written")))
                    .isInstanceOf(TransactionSystemException.class);
            LockOptions brief = STOCK.withLease(Duration.ofSeconds(1)).withMinWorkBudget(Duration.ZERO);
            assertThatThrownBy(() -> locks.run("c", brief, ticket -> takeElsewhere(context, ticket.key())))
                    .isInstanceOf(LeaseOverrunException.class);

            assertThat(value("commits.refused")).isOne();
            assertThat(value("hold", "outcome", "commit_refused")).isOne();
            assertThat(value("releases.withheld")).isOne();
            assertThat(value("hold", "outcome", "in_doubt")).isOne();
            assertThat(value("lease.overruns")).isOne();
            assertThat(value("locks.held")).isZero();
        });
    }

    @Test
    void aHundredThousandKeysMakeNoNewMeter() {
        runner.run(context -> {
            LockTemplate locks = context.getBean(LockTemplate.class);
            locks.run("first", STOCK, ticket -> {});
            List<Meter> before = meters.getMeters();

            for (int call = 0; call < 1000; call++) {
                List<String> keys = IntStream.range(call * 100, call * 100 + 100)
                        .mapToObj(Integer::toString)
                        .toList();
                locks.run(keys, STOCK, ticket -> {});
            }

            assertThat(value("acquisitions", "outcome", "acquired")).isEqualTo(1001);
            assertThat(meters.getMeters()).containsExactlyInAnyOrderElementsOf(before);
        });
    }

    @Test
    void namesThatComeFromDataAreBounded() {
        runner.run(context -> {
            for (int name = 0; name < 250; name++) {
                context.getBean(LockTemplate.class).run("key", LockOptions.named("name" + name), ticket -> {});
            }

            assertThat(value("acquisitions", "name", "other", "outcome", "acquired"))
                    .isEqualTo(50);
            assertThat(value("wait", "name", "other")).isEqualTo(50);
        });
    }

    @Test
    void theConnectionIsMeteredUnderLazyInitialisation() {
        runner.withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> await().until(() -> value("connected") == 1));
    }

    @Test
    void theManualNamesEveryMeter() {
        runner.run(context -> {
            context.getBean(LockTemplate.class).run("key", ticket -> {});

            assertThat(Files.readString(Path.of("../docs/observability.md")))
                    .contains(meters.getMeters().stream()
                            .map(meter -> "| `" + meter.getId().getName().replace(".active", "") + "` |")
                            .toList());
        });
    }

    /** A counter's or a timer's count, or a gauge's value. */
    private double value(String meter, String... tags) {
        return meters.get("ticketlock." + meter)
                .tags(tags)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    @SuppressWarnings("serial")
    private static final class LosesCommitReplies extends AbstractPlatformTransactionManager {
        @Override
        protected Object doGetTransaction() {
            return new Object();
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
            throw new TransactionSystemException("The connection was lost");
        }

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }
}
