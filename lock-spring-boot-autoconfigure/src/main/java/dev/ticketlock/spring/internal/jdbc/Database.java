package dev.ticketlock.spring.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.support.ResourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** The database behind a transaction manager, and the connections that the calling thread has to it. */
public class Database {
    private static final boolean JPA_PRESENT = isPresent("jakarta.persistence.EntityManager")
            && isPresent("org.springframework.orm.jpa.JpaTransactionManager");

    private final DataSource dataSource;

    private Database(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    /** Returns null for a manager whose transactions have no JDBC connection that we can reach. */
    public static @Nullable Database of(@Nullable TransactionManager manager) {
        if (manager instanceof ResourceTransactionManager resources
                && resources.getResourceFactory() instanceof DataSource dataSource) {
            return new Database(dataSource);
        }
        return JPA_PRESENT ? Jpa.from(manager) : null;
    }

    /** Those to which the calling thread has a connection. */
    public static List<Database> onThread() {
        return TransactionSynchronizationManager.getResourceMap().keySet().stream()
                .filter(DataSource.class::isInstance)
                .map(dataSource -> new Database((DataSource) dataSource))
                .toList();
    }

    public DataSource dataSource() {
        return dataSource;
    }

    /** The connection of the thread's current transaction, if the manager exposes it. */
    @Nullable
    public Connection boundConnection() {
        return TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                        && holder.getConnectionHandle() != null
                ? holder.getConnection()
                : null;
    }

    /**
     * Lends a connection that is in no transaction. It is the thread's own if that is idle: callers that each hold one
     * connection and ask for another would exhaust the pool and wait for each other.
     */
    public void withIdleConnection(ConnectionCallback<?> work) throws SQLException {
        Connection bound = boundConnection();
        if (bound != null && bound.getAutoCommit()) {
            work.doInConnection(bound);
            return;
        }
        try (Connection connection = dataSource.getConnection()) {
            work.doInConnection(connection);
        }
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, Database.class.getClassLoader());
    }

    /** Under open-in-view the thread's connection belongs to its EntityManager, between transactions too. */
    private static final class Jpa extends Database {
        private final JpaTransactionManager manager;

        private Jpa(DataSource dataSource, JpaTransactionManager manager) {
            super(dataSource);
            this.manager = manager;
        }

        static @Nullable Database from(@Nullable TransactionManager manager) {
            return manager instanceof JpaTransactionManager jpa && jpa.getDataSource() != null
                    ? new Jpa(jpa.getDataSource(), jpa)
                    : null;
        }

        @Override
        public void withIdleConnection(ConnectionCallback<?> work) throws SQLException {
            // Not through a JPA transaction, whose commit would flush the caller's pending changes.
            if (TransactionSynchronizationManager.getResource(manager.getResourceFactory())
                            instanceof EntityManagerHolder holder
                    && !holder.getEntityManager().getTransaction().isActive()) {
                ConnectionHandle handle = manager.getJpaDialect().getJdbcConnection(holder.getEntityManager(), false);
                Connection connection = handle == null ? null : handle.getConnection();
                if (connection != null) {
                    work.doInConnection(connection);
                    return;
                }
            }
            super.withIdleConnection(work);
        }
    }
}
