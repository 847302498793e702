package dev.ticketlock.autoconfigure.data;

import dev.ticketlock.spring.internal.freshreads.PersistenceContextGuard;
import dev.ticketlock.spring.internal.freshreads.SnapshotGuard;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.JdbcTemplate;

/** The two guards against reading, under a lock, what was seen before it. */
@AutoConfiguration
@ConditionalOnClass(JdbcTemplate.class)
public final class FreshReadsAutoConfiguration {
    /** Before the fence, so that a call that will be refused does not wait for a row. */
    @Bean
    @Order(FenceAutoConfiguration.GUARD_ORDER - 1)
    SnapshotGuard lockSnapshotGuard() {
        return new SnapshotGuard();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {"jakarta.persistence.EntityManager", "org.springframework.orm.jpa.EntityManagerHolder"})
    static final class Jpa {
        /** After the fence, which waits for an earlier holder's commit: the reload has to see it. */
        @Bean
        @Order(FenceAutoConfiguration.GUARD_ORDER + 1)
        PersistenceContextGuard lockPersistenceContextGuard() {
            return new PersistenceContextGuard();
        }
    }
}
