package dev.ticketlock.autoconfigure.observation;

import static dev.ticketlock.autoconfigure.observation.ObservedApplication.RUNNER;
import static dev.ticketlock.autoconfigure.observation.ObservedApplication.STOCK;
import static dev.ticketlock.autoconfigure.observation.ObservedApplication.takeElsewhere;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.LockTemplate;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.LockPlan;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class LockObservationsTest implements ObservationHandler<Observation.Context> {
    private final List<Observation.Context> stopped = new CopyOnWriteArrayList<>();
    private final ObservationRegistry registry = ObservationRegistry.create();
    private final ApplicationContextRunner runner = RUNNER.withBean(ObservationRegistry.class, () -> {
        registry.observationConfig().observationHandler(this);
        return registry;
    });

    @Test
    void theWaitAndTheHoldAreTheCallersChildrenAndTheBodyIsTheHolds() {
        runner.run(context -> {
            long token = observation("request")
                    .observe(() -> context.getBean(LockTemplate.class)
                            .execute(
                                    "A-17",
                                    STOCK,
                                    ticket -> observation("query").observe(ticket::token)));

            assertThat(lineage())
                    .containsExactly(
                            "request > ticketlock.wait",
                            "ticketlock.hold > query",
                            "request > ticketlock.hold",
                            "request");
            assertThat(stopped.get(2).getContextualName()).isEqualTo("lock hold stock");
            assertThat(stopped.get(2).getAllKeyValues())
                    .map(pair -> pair.getKey() + "=" + pair.getValue())
                    .containsExactly("name=stock", "outcome=released", "token=" + token);
        });
    }

    @Test
    void aGrantOnAnotherThreadKeepsItsParent() {
        runner.run(context -> {
            LockEngine engine = context.getBean(LockEngine.class);
            LockPlan plan = engine.plan("test", STOCK, false, null, null);
            Ticket other = takeElsewhere(context, "key");

            var opening = observation("request").observe(() -> engine.openAsync(plan, List.of("key"), List.of()));
            other.close();
            opening.join().orElseThrow().close(null).join();

            assertThat(lineage()).containsExactly("request", "request > ticketlock.wait", "request > ticketlock.hold");
        });
    }

    @Test
    void aFailedBodyIsAnErrorAndASkipIsNot() {
        runner.run(context -> {
            LockTemplate locks = context.getBean(LockTemplate.class);
            RuntimeException failure = new IllegalStateException();
            takeElsewhere(context, "taken");

            locks.tryRun("taken", ticket -> {});
            assertThatThrownBy(() -> locks.run("free", ticket -> {
                        throw failure;
                    }))
                    .isSameAs(failure);

            assertThat(stopped).map(Observation.Context::getError).containsExactly(null, null, failure);
            assertThat(registry.getCurrentObservation()).isNull();
        });
    }

    private Observation observation(String name) {
        return Observation.createNotStarted(name, registry);
    }

    private List<String> lineage() {
        return stopped.stream()
                .map(child -> child.getParentObservation() == null
                        ? child.getName()
                        : child.getParentObservation().getContextView().getName() + " > " + child.getName())
                .toList();
    }

    @Override
    public boolean supportsContext(Observation.Context context) {
        return true;
    }

    @Override
    public void onStop(Observation.Context context) {
        stopped.add(context);
    }
}
