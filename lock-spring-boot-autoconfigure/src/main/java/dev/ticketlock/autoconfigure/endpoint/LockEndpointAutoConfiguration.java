package dev.ticketlock.autoconfigure.endpoint;

import dev.ticketlock.spring.internal.actuator.LocksEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** The {@code ticketlock} endpoint. Calls are tracked only where it is exposed. */
@AutoConfiguration
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
public final class LockEndpointAutoConfiguration {
    @Bean
    @ConditionalOnAvailableEndpoint
    LocksEndpoint ticketlockEndpoint() {
        return new LocksEndpoint();
    }
}
