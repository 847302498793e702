package dev.ticketlock.autoconfigure.observation;

import static dev.ticketlock.autoconfigure.observation.ObservedApplication.RUNNER;
import static dev.ticketlock.autoconfigure.observation.ObservedApplication.STOCK;
import static dev.ticketlock.autoconfigure.observation.ObservedApplication.takeElsewhere;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.spring.LockTemplate;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.LockPlan;
import dev.ticketlock.spring.internal.actuator.LocksEndpoint;
import dev.ticketlock.spring.internal.actuator.LocksEndpoint.Locks;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ActuatorTest {
    private final ApplicationContextRunner exposed = RUNNER.withPropertyValues(
                    "management.endpoints.web.exposure.include=ticketlock")
            .withInitializer(
                    context -> context.getEnvironment().setConversionService(new ApplicationConversionService()));

    @Test
    void healthNamesARefusedTokenWithoutShowingIt() {
        List<AuthToken> accepted = List.of(AuthToken.of("the-token-that-the-server-knows-0123456789"));
        String wrong = "a-token-that-the-server-refuses-0123456789";
        try (LockServer server =
                LockServer.builder().port(0).authTokens(() -> accepted).start()) {
            RUNNER.withPropertyValues(
                            "ticketlock.embedded.enabled=false",
                            "ticketlock.addresses=127.0.0.1:" + server.port(),
                            "ticketlock.auth-token=" + wrong)
                    .run(context -> await().untilAsserted(() -> {
                        Health health = context.getBean(HealthIndicator.class).health();
                        assertThat(health.getStatus()).isEqualTo(Status.DOWN);
                        assertThat(health.getDetails().get("reason"))
                                .asString()
                                .contains("LockAuthenticationException")
                                .doesNotContain(wrong);
                    }));
        }
    }

    @Test
    void healthCanBeTurnedOff() {
        RUNNER.withPropertyValues("management.health.ticketlock.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(HealthIndicator.class));
    }

    @Test
    void theEndpointShowsALockOnlyWhileItIsHeld() {
        exposed.run(context -> {
            LocksEndpoint endpoint = context.getBean(LocksEndpoint.class);

            context.getBean(LockTemplate.class)
                    .run(
                            List.of("b", "a"),
                            STOCK,
                            ticket -> assertThat(endpoint.locks().held())
                                    .singleElement()
                                    .satisfies(held -> {
                                        assertThat(held.name()).isEqualTo("stock");
                                        assertThat(held.keys()).containsExactly("stock:a", "stock:b");
                                        assertThat(held.token()).isEqualTo(ticket.token());
                                        assertThat(held.remainingMillis()).isBetween(1L, 30_000L);
                                    }));

            assertThat(endpoint.locks()).isEqualTo(new Locks(0, 0, List.of(), List.of()));
        });
    }

    @Test
    void theEndpointListsABoundedNumberAndForgetsThoseWhoGiveUp() {
        exposed.run(context -> {
            LocksEndpoint endpoint = context.getBean(LocksEndpoint.class);
            LockEngine engine = context.getBean(LockEngine.class);
            LockPlan plan = engine.plan("test", STOCK.withMaxWait(Duration.ofMinutes(1)), false, null, null);
            takeElsewhere(context, "key");

            var waiters = Stream.generate(() -> engine.openAsync(plan, List.of("key"), List.of()))
                    .limit(600)
                    .toList();

            assertThat(endpoint.locks().waitingCount()).isEqualTo(600);
            assertThat(endpoint.locks().waiting()).hasSize(500);
            waiters.forEach(waiter -> waiter.cancel(false));
            await().until(() -> endpoint.locks().waitingCount() == 0);
        });
    }
}
