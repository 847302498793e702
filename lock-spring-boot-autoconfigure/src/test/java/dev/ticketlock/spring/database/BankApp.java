package dev.ticketlock.spring.database;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.hibernate.bytecode.enhance.spi.DefaultEnhancementContext;
import org.hibernate.bytecode.internal.BytecodeProviderInitiator;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The {@link Bank} on a connection pool, under either kind of blocking transaction manager. */
final class BankApp extends LockingApp {
    enum Manager {
        JDBC,
        JPA
    }

    static final String CREATE_FENCE = "ticketlock.fence.initialize-schema=always";

    static {
        enhance(BankApp.class.getPackageName() + ".Memo");
    }

    final HikariDataSource pool = new HikariDataSource();
    final InterceptedCommits commits = new InterceptedCommits(pool);
    final JdbcTemplate jdbc = new JdbcTemplate(commits);
    private final PlatformTransactionManager manager;
    private final Accounts accounts;
    private EntityManagerFactory factory;

    BankApp(Manager kind, String... properties) {
        this(kind, app -> {}, properties);
    }

    BankApp(Manager kind, Consumer<BankApp> beforeConnecting, String... properties) {
        pool.setJdbcUrl(database.jdbcUrl(TestDatabase.PORT));
        pool.setUsername(TestDatabase.USER_AND_PASSWORD);
        pool.setPassword(TestDatabase.USER_AND_PASSWORD);
        pool.setMinimumIdle(1);
        beforeConnecting.accept(this);
        if (kind == Manager.JPA) {
            factory = entityManagerFactory(commits);
            manager = new JpaTransactionManager(factory);
            accounts = Accounts.through(entityManager());
        } else {
            manager = new JdbcTransactionManager(commits);
            accounts = Accounts.through(jdbc);
        }
        context.registerBean(
                "transactionManager", PlatformTransactionManager.class, () -> manager, bean -> bean.setPrimary(true));
        context.registerBean(Bank.class, () -> new Bank(accounts));
        start(properties);
    }

    /** Defines the class as Hibernate's build plugin would have left it. */
    private static void enhance(String entity) {
        try {
            byte[] plain = new ClassPathResource(entity.replace('.', '/') + ".class").getContentAsByteArray();
            MethodHandles.lookup()
                    .defineClass(BytecodeProviderInitiator.buildDefaultBytecodeProvider()
                            .getEnhancer(new DefaultEnhancementContext())
                            .enhance(entity, plain));
        } catch (IOException | IllegalAccessException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static EntityManagerFactory entityManagerFactory(DataSource dataSource) {
        var bean = new LocalContainerEntityManagerFactoryBean();
        bean.setDataSource(dataSource);
        bean.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        bean.setPackagesToScan(BankApp.class.getPackageName());
        bean.afterPropertiesSet();
        return bean.getObject();
    }

    Bank bank() {
        return context.getBean(Bank.class);
    }

    Accounts accounts() {
        return accounts;
    }

    /** The one that would be injected, which follows the thread's transaction or view. */
    EntityManager entityManager() {
        return SharedEntityManagerCreator.createSharedEntityManager(factory);
    }

    TransactionTemplate transaction(Propagation propagation, Isolation isolation) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setPropagationBehavior(propagation.value());
        template.setIsolationLevel(isolation.value());
        return template;
    }

    /** At READ COMMITTED on every database, so that a locked call may join it. */
    void inTransaction(Runnable work) {
        transaction(Propagation.REQUIRED, Isolation.READ_COMMITTED).executeWithoutResult(status -> work.run());
    }

    void inNewTransaction(Runnable work) {
        transaction(Propagation.REQUIRES_NEW, Isolation.DEFAULT).executeWithoutResult(status -> work.run());
    }

    /** Does what Spring's OpenEntityManagerInViewInterceptor does around a request. */
    void inView(Runnable request) {
        try (EntityManager open = factory.createEntityManager()) {
            TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(open));
            request.run();
        } finally {
            TransactionSynchronizationManager.unbindResource(factory);
        }
    }

    @Override
    public void close() {
        super.close();
        if (factory != null) {
            factory.close();
        }
        pool.close();
    }
}
