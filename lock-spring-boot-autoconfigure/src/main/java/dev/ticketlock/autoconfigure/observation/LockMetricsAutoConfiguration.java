package dev.ticketlock.autoconfigure.observation;

import dev.ticketlock.autoconfigure.LockClientAutoConfiguration;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.spring.internal.observation.ClientMeters;
import dev.ticketlock.spring.internal.observation.LockMeters;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** Registers the {@code ticketlock.*} counters and gauges. */
@AutoConfiguration(
        after = LockClientAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.actuate.autoconfigure.metrics.CompositeMeterRegistryAutoConfiguration",
            "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration"
        })
@ConditionalOnBean(LockClient.class)
@ConditionalOnSingleCandidate(MeterRegistry.class)
public final class LockMetricsAutoConfiguration {
    @Bean
    LockMeters lockMeters(MeterRegistry registry) {
        return new LockMeters(registry);
    }

    /** Nothing refers to this bean, so lazy initialisation would never make it. */
    @Bean
    @Lazy(false)
    ClientMeters lockClientMeters(LockClient client, MeterRegistry registry) {
        return new ClientMeters(client, registry);
    }
}
