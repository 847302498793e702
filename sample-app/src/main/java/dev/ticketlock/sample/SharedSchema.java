package dev.ticketlock.sample;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.Ticket;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jdbc.autoconfigure.ApplicationDataSourceScriptDatabaseInitializer;
import org.springframework.boot.sql.autoconfigure.init.SqlInitializationProperties;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Instances that start together take turns at the scripts: PostgreSQL's CREATE TABLE IF NOT EXISTS is not atomic. */
@Component
@Profile("postgres")
@EnableConfigurationProperties(SqlInitializationProperties.class)
class SharedSchema extends ApplicationDataSourceScriptDatabaseInitializer {
    private final LockClient locks;

    SharedSchema(DataSource dataSource, SqlInitializationProperties properties, LockClient locks) {
        super(dataSource, properties);
        this.locks = locks;
    }

    @Override
    public boolean initializeDatabase() {
        Ticket turn =
                locks.acquire(LockRequest.of("schema", Duration.ofSeconds(20)).withMaxWait(Duration.ofSeconds(60)));
        try (turn) {
            return super.initializeDatabase();
        }
    }
}
