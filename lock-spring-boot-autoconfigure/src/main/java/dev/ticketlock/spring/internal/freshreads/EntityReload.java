package dev.ticketlock.spring.internal.freshreads;

import static dev.ticketlock.spring.internal.freshreads.PropertyValues.isFetched;

import java.util.BitSet;
import java.util.stream.IntStream;
import org.hibernate.LockMode;
import org.hibernate.bytecode.enhance.spi.LazyPropertyInitializer;
import org.hibernate.bytecode.enhance.spi.interceptor.LazyAttributeLoadingInterceptor;
import org.hibernate.bytecode.spi.BytecodeEnhancementMetadata;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SelfDirtinessTracker;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/** Reads one entity's row into the same instance again, and then puts the caller's pending changes back on top. */
final class EntityReload {
    private final SessionImplementor session;
    private final PersistenceContext context;
    private final Object entity;
    private final EntityEntry entry;
    private final EntityPersister persister;
    private final Type[] types;
    private final @Nullable Object proxy;
    private final boolean readOnly;
    /** As the caller has them. */
    private final Object[] held;
    /** As they were last read or written. */
    private final Object[] read;

    private final BitSet pending = new BitSet();
    private final String[] trackedChanges;

    EntityReload(SessionImplementor session, Object entity, EntityEntry entry) {
        this.session = session;
        this.context = session.getPersistenceContextInternal();
        this.entity = entity;
        this.entry = entry;
        this.persister = entry.getPersister();
        this.types = persister.getPropertyTypes();
        this.proxy = context.getProxy(entry.getEntityKey());
        this.readOnly = entry.isReadOnly();
        this.held = persister.getValues(entity);
        this.read = readOnly ? held : entry.getLoadedState();
        this.trackedChanges = entity instanceof SelfDirtinessTracker tracker
                ? tracker.$$_hibernate_getDirtyAttributes()
                : new String[0];
        for (int i = 0; i < types.length; i++) {
            pending.set(i, isFetched(held[i]) && !PropertyValues.same(types[i], read[i], held[i], session));
        }
    }

    /** Returns false, and leaves the entity as it was, if both it and its row have changed. */
    boolean run() {
        if (isPartlyInserted()) {
            return true;
        }
        boolean changedHere = !pending.isEmpty() || isLockedOptimistically();
        // Hibernate fills an instance only if the session does not know it. Its collections stay, and are found again.
        leaveSession();
        forgetLazyAttributes();
        boolean found = persister.load(entry.getId(), entity, LockMode.NONE, session) != null;
        if (changedHere && (!found || rowHasChanged())) {
            undo();
            return false;
        }
        if (!found) {
            CollectionReload.detachAllOf(session, entity);
            return true;
        }
        Object[] reloaded = persister.getValues(entity);
        for (int i = 0; i < types.length; i++) {
            // An equal embeddable goes back too, as the caller may hold it and change it later.
            if (pending.get(i)
                    || (held[i] != reloaded[i] && PropertyValues.same(types[i], held[i], reloaded[i], session))) {
                persister.setValue(entity, i, held[i]);
            }
        }
        restoreBookkeeping();
        if (persister.isMutable()) {
            session.setReadOnly(entity, readOnly);
        }
        return true;
    }

    /** With an identity column the row is inserted at once, and its collections only at the flush. */
    private boolean isPartlyInserted() {
        return entry.getLockMode() == LockMode.WRITE
                && IntStream.range(0, types.length)
                        .anyMatch(i -> PropertyValues.hasUnsavedCollection(types[i], read[i], session));
    }

    /** Such a lock is a promise that the row is unchanged, which a reload must not keep for it. */
    private boolean isLockedOptimistically() {
        return entry.getLockMode() == LockMode.OPTIMISTIC || entry.getLockMode() == LockMode.OPTIMISTIC_FORCE_INCREMENT;
    }

    /**
     * A column that this entity never writes may change freely. So may the others once this transaction has written
     * the row, as the difference is then most likely the database's own rounding or triggers.
     */
    private boolean rowHasChanged() {
        session.setReadOnly(entity, false);
        boolean written = entry.getLockMode() == LockMode.WRITE;
        for (int i = 0; i < types.length; i++) {
            if ((pending.get(i) || (!written && persister.getPropertyUpdateability()[i]))
                    && isFetched(read[i])
                    && !PropertyValues.sameInColumns(types[i], read[i], reloadedValue(i), session)) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Object reloadedValue(int index) {
        Object value = context.getEntry(entity).getLoadedState()[index];
        return isFetched(value)
                ? value
                : ((LazyPropertyInitializer) persister)
                        .initializeLazyProperty(persister.getPropertyNames()[index], entity, session);
    }

    private void undo() {
        leaveSession();
        context.addEntity(
                entity,
                entry.getStatus(),
                read,
                entry.getEntityKey(),
                entry.getVersion(),
                entry.getLockMode(),
                true,
                persister,
                false);
        persister.setValues(entity, held);
        restoreBookkeeping();
    }

    private void leaveSession() {
        context.removeEntityHolder(entry.getEntityKey());
        context.removeEntry(entity);
    }

    private void forgetLazyAttributes() {
        BytecodeEnhancementMetadata enhancement = persister.getBytecodeEnhancementMetadata();
        if (enhancement.isEnhancedForLazyLoading()
                && enhancement.extractLazyInterceptor(entity) instanceof LazyAttributeLoadingInterceptor lazy) {
            lazy.clearInitializedLazyFields();
        }
    }

    private void restoreBookkeeping() {
        if (proxy != null) {
            context.addProxy(entry.getEntityKey(), proxy);
        }
        if (entry.getLockMode().greaterThan(LockMode.READ)) {
            context.getEntry(entity).setLockMode(entry.getLockMode());
        }
        // An enhanced entity is flushed by its own record of changes, which loading has emptied.
        if (entity instanceof SelfDirtinessTracker tracker) {
            tracker.$$_hibernate_clearDirtyAttributes();
            for (String attribute : trackedChanges) {
                tracker.$$_hibernate_trackChange(attribute);
            }
        }
    }
}
