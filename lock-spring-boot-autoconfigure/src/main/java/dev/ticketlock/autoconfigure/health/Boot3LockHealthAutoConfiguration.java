package dev.ticketlock.autoconfigure.health;

import dev.ticketlock.autoconfigure.LockClientAutoConfiguration;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.spring.internal.actuator.ConnectionHealth;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** The {@code ticketlock} health indicator, for Spring Boot 3.5. */
@AutoConfiguration(after = LockClientAutoConfiguration.class)
@ConditionalOnClass(name = "org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator")
@ConditionalOnBean(LockClient.class)
@ConditionalOnEnabledHealthIndicator("ticketlock")
public final class Boot3LockHealthAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "ticketlockHealthIndicator")
    HealthIndicator ticketlockHealthIndicator(LockClient client) {
        return () -> {
            ConnectionHealth health = ConnectionHealth.of(client.status());
            return Health.status(health.status()).withDetails(health.details()).build();
        };
    }
}
