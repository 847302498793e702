package dev.ticketlock.autoconfigure.data;

import dev.ticketlock.autoconfigure.TicketLockProperties;
import dev.ticketlock.spring.internal.fence.FenceGuard;
import dev.ticketlock.spring.internal.fence.FencePruner;
import dev.ticketlock.spring.internal.fence.SchemaInitialization;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;

/** The database fence. It touches no database until some lock is fenced. */
@AutoConfiguration
@ConditionalOnClass(JdbcTemplate.class)
@EnableConfigurationProperties({TicketLockProperties.class, FenceProperties.class})
@ImportRuntimeHints(FenceAutoConfiguration.Schemas.class)
public final class FenceAutoConfiguration {
    /** Where the fence stands among the guards that run before a body. */
    static final int GUARD_ORDER = 0;

    @Bean
    FencePruner lockFencePruner(FenceProperties properties) {
        properties.validate();
        return new FencePruner(properties.getRetention(), properties.getPruneInterval());
    }

    @Bean
    @Order(GUARD_ORDER)
    FenceGuard lockFenceGuard(
            ObjectProvider<PlatformTransactionManager> managers, FenceProperties properties, FencePruner pruner) {
        return new FenceGuard(managers, properties.getInitializeSchema(), pruner);
    }

    /** Runs after the other singletons, so that a migration tool comes first. */
    @Bean
    SmartInitializingSingleton lockFenceInitializer(
            FenceGuard guard, TicketLockProperties locks, FenceProperties fence) {
        return () -> {
            if (locks.getFence().isEnabled() || fence.getInitializeSchema() == SchemaInitialization.ALWAYS) {
                guard.prepareDefaultDatabase();
            }
        };
    }

    static final class Schemas implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            hints.resources().registerPattern("dev/ticketlock/fence/schema-*.sql");
        }
    }
}
