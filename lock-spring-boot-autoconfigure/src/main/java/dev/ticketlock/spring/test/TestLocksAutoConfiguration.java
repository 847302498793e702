package dev.ticketlock.spring.test;

import dev.ticketlock.client.LockClient;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;

/** Supplies the client, so that the configured server is never contacted. */
@AutoConfiguration(beforeName = "dev.ticketlock.autoconfigure.LockClientAutoConfiguration")
final class TestLocksAutoConfiguration {
    @Bean
    TestLocks testLocks(Environment environment) {
        return new TestLocks(Binder.get(environment)
                .bind("ticketlock.key-prefix", String.class)
                .orElseGet(() -> "")
                .strip());
    }

    @Bean
    @Primary
    LockClient testLockClient(TestLocks locks) {
        return locks.client();
    }
}
