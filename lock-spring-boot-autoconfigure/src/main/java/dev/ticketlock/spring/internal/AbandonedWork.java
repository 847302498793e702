package dev.ticketlock.spring.internal;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.util.ClassUtils;

/**
 * When a before-commit hook throws a {@code TransactionException}, Spring neither commits nor rolls back. With JDBC,
 * restoring auto-commit then commits the work, past our check; with JPA the transaction stays open.
 */
final class AbandonedWork {
    private static final Logger log = LoggerFactory.getLogger(AbandonedWork.class);
    private static final boolean JDBC = isPresent("org.springframework.jdbc.datasource.ConnectionHolder");
    private static final boolean JPA = isPresent("org.springframework.orm.jpa.EntityManagerHolder");

    private AbandonedWork() {}

    /** Returns whether the work on this transaction's resource is certainly undone. */
    static boolean rollBack(@Nullable Object resource) {
        try {
            if (JDBC && resource instanceof ConnectionHolder holder) {
                holder.getConnection().rollback();
                return true;
            }
            if (JPA && resource instanceof EntityManagerHolder holder) {
                holder.getEntityManager().getTransaction().rollback();
                // As Spring does after a rollback: the context may outlive the transaction.
                holder.getEntityManager().clear();
                return true;
            }
        } catch (SQLException | RuntimeException e) {
            log.warn("Could not roll back a transaction that failed just before its commit", e);
        }
        return false;
    }

    private static boolean isPresent(String name) {
        return ClassUtils.isPresent(name, AbandonedWork.class.getClassLoader());
    }
}
