package dev.ticketlock.spring.internal.reactive;

import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.ConnectionFactoryMetadata;
import io.r2dbc.spi.Wrapped;
import org.reactivestreams.Publisher;
import org.springframework.core.InfrastructureProxy;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import reactor.core.publisher.Mono;

/**
 * Stands between an R2dbcTransactionManager and its connection factory.
 *
 * <p>A TransactionExecutionListener would not do: it cannot see the Reactor context, so it cannot tell whose
 * transaction has begun, and it is not told why a commit failed. As an InfrastructureProxy this has the same resource
 * key as the real factory, so the application's DatabaseClient still finds the transaction.
 */
final class GuardedConnectionFactory implements ConnectionFactory, Wrapped<ConnectionFactory>, InfrastructureProxy {
    private final R2dbcTransactionManager manager;
    private final ConnectionFactory target;

    private GuardedConnectionFactory(R2dbcTransactionManager manager, ConnectionFactory target) {
        this.manager = manager;
        this.target = target;
    }

    /** Returns whether the bean is a manager whose transactions are now guarded. */
    static boolean install(Object bean) {
        if (!(bean instanceof R2dbcTransactionManager manager)) {
            return false;
        }
        ConnectionFactory factory = manager.getConnectionFactory();
        if (factory != null && !(factory instanceof GuardedConnectionFactory)) {
            manager.setConnectionFactory(new GuardedConnectionFactory(manager, factory));
        }
        return factory != null;
    }

    @Override
    public Publisher<? extends Connection> create() {
        return Mono.from(target.create()).map(connection -> new GuardedConnection(manager, connection));
    }

    @Override
    public ConnectionFactoryMetadata getMetadata() {
        return target.getMetadata();
    }

    @Override
    public ConnectionFactory unwrap() {
        return target;
    }

    @Override
    public Object getWrappedObject() {
        return target instanceof InfrastructureProxy proxy ? proxy.getWrappedObject() : target;
    }
}
