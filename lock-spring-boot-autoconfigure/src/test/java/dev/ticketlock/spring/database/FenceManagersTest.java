package dev.ticketlock.spring.database;

import static dev.ticketlock.spring.database.LockingApp.OPENING_BALANCE;
import static dev.ticketlock.spring.database.LockingApp.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.database.BankApp.Manager;
import dev.ticketlock.spring.internal.LockConfigurationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** No transaction manager lets a fenced lock write without its fence. */
class FenceManagersTest {
    private static final LockOptions FENCED = LockOptions.defaults().withFenced(true);
    private static final TestDatabase SECOND = new TestDatabase();
    private static final PlatformTransactionManager ON_SECOND = new JdbcTransactionManager(SECOND.dataSource());
    private static final PlatformTransactionManager WITHOUT_JDBC = new MessagingManager();

    private static BankApp app;

    private final long account = app.newAccount();

    @BeforeAll
    static void start() {
        app = new BankApp(
                Manager.JDBC,
                starting -> {
                    starting.context.registerBean("second", PlatformTransactionManager.class, () -> ON_SECOND);
                    starting.context.registerBean("messaging", PlatformTransactionManager.class, () -> WITHOUT_JDBC);
                },
                BankApp.CREATE_FENCE);
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void secondDatabaseHasAFenceOfItsOwn() {
        Runnable write = () -> app.locks().run(key(account), FENCED, ticket -> under(ON_SECOND, () -> {}));
        write.run();
        assertThat(SECOND.observer().update("UPDATE ticketlock_fence SET token = ?", Long.MAX_VALUE))
                .isOne();
        assertThatThrownBy(write::run).isInstanceOf(LeaseExpiredException.class);
    }

    @Test
    void transactionWithoutJdbcMaySurroundAFencedMethodButNotBeginInIt() {
        under(WITHOUT_JDBC, () -> app.bank().depositFenced(account, 1));
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + 1);
        assertThatThrownBy(() -> app.locks().run(key(account), FENCED, ticket -> under(WITHOUT_JDBC, () -> {})))
                .isInstanceOf(LockConfigurationException.class)
                .hasMessageContaining("MessagingManager");
    }

    @Test
    void joinedTransactionOfAManagerThatIsNoBeanHoldsTheRow() {
        String rows = "SELECT lock_key FROM ticketlock_fence WHERE lock_key = ?";
        under(new JdbcTransactionManager(app.commits), () -> {
            app.bank().depositFenced(account, 1);
            assertThat(app.jdbc.queryForList(rows, key(account))).hasSize(1);
            assertThat(app.observer.queryForList(rows, key(account))).isEmpty();
        });
    }

    private static void under(PlatformTransactionManager manager, Runnable work) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED);
        template.executeWithoutResult(status -> work.run());
    }

    private static final class MessagingManager extends AbstractPlatformTransactionManager {
        @Override
        protected Object doGetTransaction() {
            return new Object();
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }
}
