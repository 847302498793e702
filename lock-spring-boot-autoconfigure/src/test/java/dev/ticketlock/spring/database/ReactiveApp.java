package dev.ticketlock.spring.database;

import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.ConnectionFactoryOptions;
import java.util.function.UnaryOperator;
import org.aopalliance.intercept.MethodInterceptor;
import org.reactivestreams.Publisher;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.r2dbc.connection.DelegatingConnectionFactory;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** The {@link ReactiveBank} on an R2DBC pool. */
final class ReactiveApp extends LockingApp {
    final DatabaseClient client;
    private final ConnectionPool pool;
    private final R2dbcTransactionManager manager;

    ReactiveApp(int port, int connections) {
        ConnectionFactory driver = ConnectionFactories.get(ConnectionFactoryOptions.parse(database.r2dbcUrl(port))
                .mutate()
                .option(ConnectionFactoryOptions.USER, TestDatabase.USER_AND_PASSWORD)
                .option(ConnectionFactoryOptions.PASSWORD, TestDatabase.USER_AND_PASSWORD)
                .build());
        pool = new ConnectionPool(ConnectionPoolConfiguration.builder(intercepted(driver))
                .initialSize(1)
                .maxSize(connections)
                .build());
        client = DatabaseClient.create(pool);
        manager = new R2dbcTransactionManager(pool);
        context.registerBean(R2dbcTransactionManager.class, () -> manager);
        context.registerBean(ReactiveBank.class, () -> new ReactiveBank(client));
        start();
    }

    /** For a pipeline's context: wraps the driver's commitTransaction or rollbackTransaction. */
    static Context around(String method, UnaryOperator<Mono<Void>> wrapper) {
        return Context.of(method, wrapper);
    }

    private static ConnectionFactory intercepted(ConnectionFactory driver) {
        return new DelegatingConnectionFactory(driver) {
            @Override
            public Mono<? extends Connection> create() {
                return super.create().map(ReactiveApp::intercepted);
            }
        };
    }

    @SuppressWarnings("unchecked")
    private static Connection intercepted(Connection connection) {
        ProxyFactory proxy = new ProxyFactory(Connection.class, (MethodInterceptor) call -> {
            String name = call.getMethod().getName();
            Object result = call.proceed();
            return name.equals("commitTransaction") || name.equals("rollbackTransaction")
                    ? Mono.deferContextual(context -> context.getOrDefault(name, UnaryOperator.<Mono<Void>>identity())
                            .apply(Mono.from((Publisher<Void>) result)))
                    : result;
        });
        proxy.setTarget(connection);
        return (Connection) proxy.getProxy();
    }

    ReactiveBank bank() {
        return context.getBean(ReactiveBank.class);
    }

    <T> Mono<T> inTransaction(Mono<T> work) {
        return inTransaction(Isolation.READ_COMMITTED, work);
    }

    <T> Mono<T> inTransaction(Isolation isolation, Mono<T> work) {
        DefaultTransactionDefinition definition = new DefaultTransactionDefinition();
        definition.setIsolationLevel(isolation.value());
        return TransactionalOperator.create(manager, definition).transactional(work);
    }

    @Override
    public void close() {
        super.close();
        pool.disposeLater().onErrorComplete().block(PATIENCE);
    }
}
