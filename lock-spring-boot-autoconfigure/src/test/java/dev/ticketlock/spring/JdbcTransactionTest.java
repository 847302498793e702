package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

@SpringJUnitConfig
class JdbcTransactionTest extends TransactionContract {
    @Autowired
    TwoManagers twoManagers;

    @Autowired
    @Qualifier("second")
    PlatformTransactionManager second;

    @Configuration
    @EnableTransactionManagement
    @Import(TwoManagers.class)
    static class App {
        @Bean
        @Primary
        JdbcTransactionManager transactionManager(NoteDatabase database) {
            return new JdbcTransactionManager(database);
        }

        /** Another key for the same pool, so that Spring takes it for another database. */
        @Bean
        DataSourceTransactionManager second(NoteDatabase database) {
            return new DataSourceTransactionManager(new DelegatingDataSource(database));
        }
    }

    static class TwoManagers {
        @DistributedLock(key = "#key")
        @Transactional(transactionManager = "second", propagation = Propagation.REQUIRES_NEW)
        void onSecond(String key, Runnable body) {
            body.run();
        }
    }

    @Override
    void write(String note) {
        database.write(note);
    }

    @Test
    void aSavepointLeavesTheLockToTheOuterTransaction() {
        inTransaction(() -> {
            shapes.nested(key, () -> write(key));
            assertThat(locks.isHeld(key)).isTrue();
            inTransaction(TransactionDefinition.PROPAGATION_NESTED, () -> shapes.none("inner" + key, () -> {}));
            assertThat(locks.isHeld("inner" + key)).isTrue();
        });
        assertThat(locks.isHeld(key)).isFalse();
        assertThat(locks.isHeld("inner" + key)).isFalse();
    }

    @Test
    void checksASecondManagersTransaction() {
        JdbcTemplate onSecond = new JdbcTemplate(((DataSourceTransactionManager) second).getDataSource());
        assertRolledBack(() -> twoManagers.onSecond(key, () -> {
            onSecond.update("insert into note values (?)", key);
            locks.endLease(key);
        }));
    }

    @Test
    void aSecondManagersTransactionDoesNotHideTheCallers() {
        assertRolledBack(() -> inTransaction(() -> {
            twoManagers.onSecond(key, () -> write(key));
            locks.endLease(key);
        }));
        assertRolledBack(() -> inTransaction(() -> {
            new TransactionTemplate(second).executeWithoutResult(status -> shapes.none(key, () -> write(key)));
            locks.endLease(key);
        }));
    }

    @Test
    void joinsTheTransactionOfAManagerThatIsNoBean() {
        TransactionTemplate unknown = new TransactionTemplate(new JdbcTransactionManager(database));
        assertRolledBack(() -> unknown.executeWithoutResult(status -> {
            shapes.none(key, () -> write(key));
            locks.endLease(key);
        }));
        unknown.executeWithoutResult(status -> shapes.none(key, () -> write(key)));
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void guardsAManagerWithoutSynchronization() {
        JdbcTransactionManager jdbc = (JdbcTransactionManager) manager;
        jdbc.setTransactionSynchronization(AbstractPlatformTransactionManager.SYNCHRONIZATION_NEVER);
        try {
            checksAJoinedTransactionAfterTheMethodHasReturned();
            keepsTheLockUntilAJoinedTransactionCommits();
        } finally {
            jdbc.setTransactionSynchronization(AbstractPlatformTransactionManager.SYNCHRONIZATION_ALWAYS);
        }
    }

    @Test
    void aTransactionThatOutlastsTheBodyKeepsTheLock() {
        TransactionStatus open = template.execute(key, ticket -> manager.getTransaction(null));
        assertThat(locks.isHeld(key)).isTrue();
        manager.commit(open);
        assertThat(locks.isHeld(key)).isFalse();
    }
}
