package dev.ticketlock.autoconfigure.observation;

import dev.ticketlock.spring.internal.observation.LockObservations;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;

/** Makes the observations {@code ticketlock.wait} and {@code ticketlock.hold}, which become timers and spans. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.actuate.autoconfigure.observation.ObservationAutoConfiguration",
            "org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration"
        })
@ConditionalOnSingleCandidate(ObservationRegistry.class)
public final class LockObservationAutoConfiguration {
    @Bean
    LockObservations lockObservations(ObservationRegistry registry) {
        return new LockObservations(registry);
    }
}
