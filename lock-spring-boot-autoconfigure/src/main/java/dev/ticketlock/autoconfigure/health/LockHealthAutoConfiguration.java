package dev.ticketlock.autoconfigure.health;

import dev.ticketlock.autoconfigure.LockClientAutoConfiguration;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.spring.internal.actuator.ConnectionHealth;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** The {@code ticketlock} health indicator, for Spring Boot 4. */
@AutoConfiguration(after = LockClientAutoConfiguration.class)
@ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
@ConditionalOnBean(LockClient.class)
@ConditionalOnEnabledHealthIndicator("ticketlock")
public final class LockHealthAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "ticketlockHealthIndicator")
    HealthIndicator ticketlockHealthIndicator(LockClient client) {
        return () -> {
            ConnectionHealth health = ConnectionHealth.of(client.status());
            return Health.status(health.status()).withDetails(health.details()).build();
        };
    }
}
