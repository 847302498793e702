package dev.ticketlock.spring.database;

import static dev.ticketlock.spring.database.LockingApp.OPENING_BALANCE;
import static dev.ticketlock.spring.database.LockingApp.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.database.BankApp.Manager;
import dev.ticketlock.spring.database.TestDatabase.Product;
import dev.ticketlock.spring.internal.LockConfigurationException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

class SnapshotTest {
    @ParameterizedTest
    @CsvSource({"JDBC, REPEATABLE_READ", "JPA, REPEATABLE_READ", "JDBC, SERIALIZABLE"})
    void joiningATransactionWithASnapshotIsRefused(Manager manager, Isolation isolation) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        assertThatThrownBy(() -> at(isolation, app, () -> app.bank().deposit(account, 1)))
                .isInstanceOf(LockConfigurationException.class)
                .hasMessageContainingAll("Bank.deposit", "outer method", "REQUIRES_NEW", "READ_COMMITTED");
        app.assertReleased(account);
    }

    @Test
    void withoutTheGuardTheBodyReadsWhatWasThereBeforeTheLock() {
        BankApp app = BankApps.shared(Manager.JDBC);
        long account = app.newAccount();
        at(Isolation.REPEATABLE_READ, app, () -> {
            app.accounts().read(account);
            Pause.finish(Pause.inBackground(() -> app.bank().deposit(account, 10)));
            LockOptions unguarded = LockOptions.defaults().withFreshReads(false);
            long seen = app.locks()
                    .execute(key(account), unguarded, ticket -> app.accounts().read(account));
            assertThat(seen).isEqualTo(OPENING_BALANCE);
        });
    }

    @ParameterizedTest
    @EnumSource
    void theDatabasesOwnDefaultCounts(Manager manager) {
        BankApp app = BankApps.shared(manager);
        Throwable refusal =
                catchThrowable(() -> at(Isolation.DEFAULT, app, () -> app.bank().deposit(app.newAccount(), 1)));
        if (TestDatabase.PRODUCT == Product.MARIADB) {
            assertThat(refusal).isInstanceOf(LockConfigurationException.class);
        } else {
            assertThat(refusal).isNull();
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachRemedyWorks(Manager manager) {
        BankApp app = BankApps.shared(manager);
        long account = app.newAccount();
        app.locks()
                .run(
                        key(account),
                        ticket -> at(
                                Isolation.REPEATABLE_READ, app, () -> app.bank().deposit(account, 1)));
        at(Isolation.REPEATABLE_READ, app, () -> app.bank().depositSeparately(account, 1));
        at(Isolation.READ_COMMITTED, app, () -> app.bank().deposit(account, 1));
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + 3);
    }

    @Nested
    @SpringJUnitConfig(SharedManager.class)
    class InATestManagedTransaction {
        @Test
        @Transactional(isolation = Isolation.REPEATABLE_READ)
        void onlyThatTransactionIsExempt() {
            BankApp app = BankApps.shared(Manager.JDBC);
            long account = app.newAccount();
            app.bank().deposit(account, 1);
            assertThat(app.accounts().read(account)).isEqualTo(OPENING_BALANCE + 1);
            assertThatThrownBy(() -> app.transaction(Propagation.REQUIRES_NEW, Isolation.REPEATABLE_READ)
                            .executeWithoutResult(status -> app.bank().deposit(app.newAccount(), 1)))
                    .isInstanceOf(LockConfigurationException.class);
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class SharedManager {
        @Bean
        PlatformTransactionManager transactionManager() {
            return BankApps.shared(Manager.JDBC).context.getBean(PlatformTransactionManager.class);
        }
    }

    private static void at(Isolation isolation, BankApp app, Runnable work) {
        app.transaction(Propagation.REQUIRED, isolation).executeWithoutResult(status -> work.run());
    }
}
