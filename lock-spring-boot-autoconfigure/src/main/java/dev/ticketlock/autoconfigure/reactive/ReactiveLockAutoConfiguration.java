package dev.ticketlock.autoconfigure.reactive;

import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.reactive.R2dbcManagerPostProcessor;
import dev.ticketlock.spring.internal.reactive.ReactorReturnHandler;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.core.publisher.Flux;

/** Locks for methods that return a Mono or a Flux. */
@AutoConfiguration
@ConditionalOnClass(Flux.class)
public final class ReactiveLockAutoConfiguration {
    @Bean
    ReactorReturnHandler lockReactorReturnHandler(LockEngine engine) {
        return new ReactorReturnHandler(engine);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {"io.r2dbc.spi.Connection", "org.springframework.r2dbc.connection.R2dbcTransactionManager"})
    static final class R2dbc {
        @Bean
        static R2dbcManagerPostProcessor lockR2dbcManagerPostProcessor() {
            return new R2dbcManagerPostProcessor();
        }
    }
}
