package dev.ticketlock.spring.internal.freshreads;

import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.internal.LockPlan;
import dev.ticketlock.spring.internal.LockScope;
import dev.ticketlock.spring.internal.ScopeGuard;
import dev.ticketlock.spring.internal.WatchedTransaction;
import jakarta.persistence.EntityManager;
import java.util.List;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.ResourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** After a new lock is taken, brings up to date each JPA persistence context that the body will read through. */
public final class PersistenceContextGuard implements ScopeGuard {
    private static final boolean HIBERNATE_PRESENT =
            ClassUtils.isPresent("org.hibernate.Session", PersistenceContextGuard.class.getClassLoader());

    @Override
    public void beforeBody(LockScope scope, List<WatchedTransaction> joined) {
        LockPlan plan = scope.plan();
        if (!plan.freshReads() || scope.acquired() == null) {
            return;
        }
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values().toArray()) {
            if (resource instanceof EntityManagerHolder holder && !willBeSuspended(holder, plan)) {
                reload(holder.getEntityManager(), plan);
            }
        }
    }

    private static boolean willBeSuspended(EntityManagerHolder holder, LockPlan plan) {
        TransactionDefinition own = plan.transaction();
        return own != null
                && (own.getPropagationBehavior() == PROPAGATION_REQUIRES_NEW
                        || own.getPropagationBehavior() == PROPAGATION_NOT_SUPPORTED)
                && holder.isSynchronizedWithTransaction()
                && plan.transactionManager() instanceof ResourceTransactionManager manager
                && holder.equals(TransactionSynchronizationManager.getResource(manager.getResourceFactory()));
    }

    private static void reload(EntityManager entityManager, LockPlan plan) {
        if (!HIBERNATE_PRESENT || !SessionReload.supports(entityManager)) {
            throw new LockConfigurationException(
                    plan.origin() + " takes a lock while an EntityManager is open, which may answer with entities from"
                            + " before the lock. Only Hibernate's can be reloaded",
                    "Take the lock outside the transaction and set spring.jpa.open-in-view=false, or refresh the"
                            + " entities yourself and set freshReads = false");
        }
        new SessionReload(entityManager, plan.origin()).run();
    }
}
