package dev.ticketlock.autoconfigure.observation;

import dev.ticketlock.autoconfigure.LockClientAutoConfiguration;
import dev.ticketlock.autoconfigure.TicketLockAutoConfiguration;
import dev.ticketlock.autoconfigure.endpoint.LockEndpointAutoConfiguration;
import dev.ticketlock.autoconfigure.health.Boot3LockHealthAutoConfiguration;
import dev.ticketlock.autoconfigure.health.LockHealthAutoConfiguration;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.LockOptions;
import java.time.Duration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** The lock, on the embedded server, with all that can observe it. */
final class ObservedApplication {
    static final LockOptions STOCK = LockOptions.named("stock");

    static final ApplicationContextRunner RUNNER = new ApplicationContextRunner()
            .withPropertyValues("ticketlock.embedded.enabled=true")
            .withConfiguration(AutoConfigurations.of(
                    LockClientAutoConfiguration.class,
                    TicketLockAutoConfiguration.class,
                    LockMetricsAutoConfiguration.class,
                    LockObservationAutoConfiguration.class,
                    LockHealthAutoConfiguration.class,
                    Boot3LockHealthAutoConfiguration.class,
                    LockEndpointAutoConfiguration.class));

    private ObservedApplication() {}

    /** Takes the key as another instance would, unseen by the listeners. */
    static Ticket takeElsewhere(ApplicationContext context, String key) {
        return context.getBean(LockClient.class).acquire(LockRequest.of(key, Duration.ZERO));
    }
}
