package dev.ticketlock.spring.internal.freshreads;

import dev.ticketlock.protocol.Printable;
import jakarta.persistence.EntityManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.Status;
import org.springframework.orm.ObjectOptimisticLockingFailureException;

/**
 * Reloads a Hibernate session in place: the caller's entities, embeddables and collections stay the same objects, and
 * its pending changes stay pending.
 *
 * <p>It works below {@code refresh} and {@code detach}, which cascade over pending changes and replace every
 * collection. It uses only what Hibernate 6.6 and 7 share.
 */
final class SessionReload {
    private final SessionImplementor session;
    private final PersistenceContext context;
    private final String origin;

    SessionReload(EntityManager entityManager, String origin) {
        this.session = entityManager.unwrap(SessionImplementor.class);
        this.context = session.getPersistenceContextInternal();
        this.origin = origin;
    }

    static boolean supports(EntityManager entityManager) {
        return entityManager.getDelegate() instanceof SessionImplementor;
    }

    void run() {
        endImplicitTransaction();
        // Listed first, as what is loaded from here on is fresh already.
        List<PersistentCollection<?>> collections = new ArrayList<>();
        context.forEachCollectionEntry(
                (collection, entry) -> {
                    if (collection.wasInitialized()) {
                        collections.add(collection);
                    }
                },
                false);
        for (Map.Entry<Object, EntityEntry> managed : context.reentrantSafeEntityEntries()) {
            bringUpToDate(managed.getKey(), managed.getValue());
        }
        for (PersistentCollection<?> collection : collections) {
            CollectionReload reload = CollectionReload.of(session, collection);
            if (reload != null && !reload.run()) {
                throw changedOnBothSides(reload.role(), reload.ownerKey());
            }
        }
    }

    /** With auto-commit off in the pool, reads outside any transaction have begun one, and with it a snapshot. */
    private void endImplicitTransaction() {
        if (!session.isTransactionInProgress()
                && session.getJdbcCoordinator().getLogicalConnection().isPhysicallyConnected()) {
            session.doWork(connection -> {
                if (!connection.getAutoCommit()) {
                    connection.commit();
                }
            });
        }
    }

    private void bringUpToDate(Object entity, EntityEntry entry) {
        boolean live = entry.getStatus() == Status.MANAGED || entry.getStatus() == Status.READ_ONLY;
        if (!live || !entry.isExistsInDatabase() || !Hibernate.isInitialized(entity)) {
            return;
        }
        // A subselect would repeat the query that found the entity, and take its collections for empty on a miss.
        context.getBatchFetchQueue().removeSubselect(entry.getEntityKey());
        if (!new EntityReload(session, entity, entry).run()) {
            throw changedOnBothSides(entry.getEntityName(), entry.getId());
        }
    }

    private RuntimeException changedOnBothSides(String name, Object id) {
        return new ObjectOptimisticLockingFailureException(
                name,
                id,
                name + " with id " + Printable.of(id) + " was changed before " + origin + " took its lock, and has"
                        + " changed in the database since it was read. Saving it would overwrite that change. Make the"
                        + " change inside the lock",
                null);
    }
}
