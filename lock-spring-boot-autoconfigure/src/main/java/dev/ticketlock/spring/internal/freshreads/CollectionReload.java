package dev.ticketlock.spring.internal.freshreads;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.CollectionEntry;
import org.hibernate.engine.spi.CollectionKey;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.Status;
import org.hibernate.persister.collection.CollectionPersister;
import org.jspecify.annotations.Nullable;

/** Brings one loaded collection up to date in place, and leaves it untouched if it is still right. */
final class CollectionReload {
    private final SessionImplementor session;
    private final PersistenceContext context;
    private final PersistentCollection<?> collection;
    private final CollectionEntry entry;
    private final CollectionPersister persister;

    private CollectionReload(SessionImplementor session, PersistentCollection<?> collection, CollectionEntry entry) {
        this.session = session;
        this.context = session.getPersistenceContextInternal();
        this.collection = collection;
        this.entry = entry;
        this.persister = entry.getLoadedPersister();
    }

    /** Returns null for a collection that is not yet in the database, or whose owner is on its way out of it. */
    static @Nullable CollectionReload of(SessionImplementor session, PersistentCollection<?> collection) {
        PersistenceContext context = session.getPersistenceContextInternal();
        CollectionEntry entry = context.getCollectionEntry(collection);
        if (entry == null || entry.getLoadedPersister() == null || collection.getOwner() == null) {
            return null;
        }
        EntityEntry owner = context.getEntry(collection.getOwner());
        return owner != null && (owner.getStatus() == Status.MANAGED || owner.getStatus() == Status.READ_ONLY)
                ? new CollectionReload(session, collection, entry)
                : null;
    }

    /** Takes the collections of an entity whose row is gone out of the session, but not their elements. */
    static void detachAllOf(SessionImplementor session, Object owner) {
        PersistenceContext context = session.getPersistenceContextInternal();
        context.forEachCollectionEntry(
                (collection, entry) -> {
                    if (collection.getOwner() == owner && entry.getLoadedPersister() != null) {
                        context.getBatchFetchQueue().removeBatchLoadableCollection(entry);
                        context.removeCollectionByKey(
                                new CollectionKey(entry.getLoadedPersister(), entry.getLoadedKey()));
                        context.removeCollectionEntry(collection);
                        collection.unsetSession(session);
                    }
                },
                true);
    }

    String role() {
        return persister.getRole();
    }

    Object ownerKey() {
        return entry.getLoadedKey();
    }

    /** Returns false if the collection has changed in the database and cannot follow, as it has changed here too. */
    boolean run() {
        // The loader fills whichever collection the session has under the key, so a new one stands in for a moment.
        CollectionKey key = new CollectionKey(persister, ownerKey());
        PersistentCollection<?> stored =
                persister.getCollectionSemantics().instantiateWrapper(ownerKey(), persister, session);
        stored.setOwner(collection.getOwner());
        context.removeCollectionByKey(key);
        context.addUninitializedCollection(persister, stored, ownerKey());
        try {
            persister.initialize(ownerKey(), session);
            if (!stored.wasInitialized()) {
                stored.initializeEmptyCollection(persister);
            }
            return follow(stored);
        } finally {
            context.getBatchFetchQueue().removeBatchLoadableCollection(context.removeCollectionEntry(stored));
            context.removeCollectionByKey(key);
            context.addCollectionByKey(key, collection);
        }
    }

    private boolean follow(PersistentCollection<?> stored) {
        // A read-only collection has no snapshot, and what it holds now is what it was read with.
        boolean tracked = entry.getSnapshot() != null;
        boolean pending = tracked && !collection.equalsSnapshot(persister);
        context.getCollectionEntry(stored)
                .resetStoredSnapshot(stored, tracked ? entry.getSnapshot() : collection.getSnapshot(persister));
        if (stored.equalsSnapshot(persister) && (pending || !isReordered(stored))) {
            return true;
        }
        if (pending || !replaceElements(stored)) {
            return false;
        }
        entry.postInitialize(collection, session);
        collection.clearDirty();
        return true;
    }

    private boolean isReordered(PersistentCollection<?> stored) {
        return (persister.hasOrdering() || persister.hasManyToManyOrdering())
                && collection instanceof Collection<?> mine
                && stored instanceof Collection<?> theirs
                && !new ArrayList<>(mine).equals(new ArrayList<>(theirs));
    }

    /** Returns false for an array, which cannot change its length. */
    @SuppressWarnings("unchecked") // Both are instances of the same mapping.
    private boolean replaceElements(PersistentCollection<?> stored) {
        if (collection instanceof Collection<?> elements) {
            elements.clear();
            ((Collection<Object>) elements).addAll((Collection<?>) stored);
            return true;
        }
        if (collection instanceof Map<?, ?> entries) {
            entries.clear();
            ((Map<Object, Object>) entries).putAll((Map<?, ?>) stored);
            return true;
        }
        return false;
    }
}
