package dev.ticketlock.server;

import dev.ticketlock.server.front.Counters;
import dev.ticketlock.server.table.Reply.Outcome;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The meters named {@code ticketlock.server.*}. They read the server when asked, and cost a request nothing. */
final class ServerMeters implements AutoCloseable {
    private static final String PREFIX = "ticketlock.server.";

    private final MeterRegistry registry;
    private final Supplier<ServerUsage> usage;
    private final List<Meter> meters = new ArrayList<>();

    ServerMeters(MeterRegistry registry, Supplier<ServerUsage> usage, Counters counters, ServerLimits limits) {
        this.registry = registry;
        this.usage = usage;
        for (Outcome outcome : EnumSet.complementOf(EnumSet.of(Outcome.CANCELLED))) {
            meters.add(FunctionCounter.builder(PREFIX + "replies", counters, counts -> counts.of(outcome))
                    .description("Replies sent to clients")
                    .tag("outcome", tag(outcome))
                    .register(registry));
        }
        for (Counters.Event event : Counters.Event.values()) {
            meters.add(FunctionCounter.builder(PREFIX + "rejections", counters, counts -> counts.of(event))
                    .description("Connections that were turned away or cut off")
                    .tag("reason", tag(event))
                    .register(registry));
        }
        limited("connections", "Client connections", ServerUsage::connections, limits.connections());
        limited("acquires", "Acquires in progress", ServerUsage::acquiresInProgress, limits.acquires());
        limited("keys", "Keys in use", now -> now.table().keys(), limits.keys());
        limited("waiters", "Waiting acquires", now -> now.table().waiters(), limits.waiters());
        gauge(
                "grants",
                "Grants whose lease is running",
                () -> usage.get().table().grants());
        gauge(
                "quiet.seconds",
                "Time until grants resume after a crash",
                () -> usage.get().table().quietLeft().toMillis() / 1000.0);
    }

    private void limited(String name, String description, ToDoubleFunction<ServerUsage> value, int limit) {
        gauge(name, description, () -> value.applyAsDouble(usage.get()));
        gauge(name + ".limit", description + ": the hard limit", () -> limit);
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        meters.add(Gauge.builder(PREFIX + name, value).description(description).register(registry));
    }

    private static String tag(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void close() {
        meters.forEach(registry::remove);
    }
}
