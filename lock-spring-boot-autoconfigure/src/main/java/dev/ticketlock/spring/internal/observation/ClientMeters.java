package dev.ticketlock.spring.internal.observation;

import dev.ticketlock.client.ClientStatus;
import dev.ticketlock.client.LockClient;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.ToDoubleFunction;

/** The meters of the connection. They read the client when the registry asks, and cost a call nothing. */
public final class ClientMeters {
    private final LockClient client;
    private final MeterRegistry registry;

    public ClientMeters(LockClient client, MeterRegistry registry) {
        this.client = client;
        this.registry = registry;
        Gauge.builder("ticketlock.connected", () -> client.status().connected() ? 1 : 0)
                .description("1 while a lock server has accepted the connection, else 0")
                .register(registry);
        count("ticketlock.connections", "Connections that a lock server accepted", ClientStatus::connectionsMade);
        count("ticketlock.releases.unconfirmed", "Releases that got no answer", ClientStatus::unconfirmedReleases);
        count(
                "ticketlock.releases.dropped",
                "Withdrawals, and releases of unwanted grants, that were given up",
                ClientStatus::droppedCompensations);
    }

    private void count(String meter, String description, ToDoubleFunction<ClientStatus> value) {
        FunctionCounter.builder(meter, client, counted -> value.applyAsDouble(counted.status()))
                .description(description)
                .register(registry);
    }
}
