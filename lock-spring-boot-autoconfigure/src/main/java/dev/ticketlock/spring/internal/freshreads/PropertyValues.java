package dev.ticketlock.spring.internal.freshreads;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.stream.IntStream;
import org.hibernate.bytecode.enhance.spi.LazyPropertyInitializer;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.type.CompositeType;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/** Compares two values of a property. Hibernate's dirty check ignores what only a cascade would save. */
final class PropertyValues {
    private PropertyValues() {}

    static boolean isFetched(@Nullable Object value) {
        return value != LazyPropertyInitializer.UNFETCHED_PROPERTY;
    }

    static boolean same(Type type, @Nullable Object left, @Nullable Object right, SessionImplementor session) {
        return compare(type, left, right, session, false);
    }

    /** A time that this session saved keeps its nanoseconds in memory, while its column has microseconds. */
    static boolean sameInColumns(Type type, @Nullable Object left, @Nullable Object right, SessionImplementor session) {
        return compare(type, left, right, session, true);
    }

    static boolean hasUnsavedCollection(Type type, @Nullable Object value, SessionImplementor session) {
        if (!isFetched(value)) {
            return false;
        }
        if (type instanceof CompositeType composite && !type.isAnyType()) {
            Object[] parts = partsOf(composite, value, session);
            return IntStream.range(0, parts.length)
                    .anyMatch(i -> hasUnsavedCollection(composite.getSubtypes()[i], parts[i], session));
        }
        return type.isCollectionType()
                && !(value instanceof PersistentCollection<?> collection && collection.getKey() != null);
    }

    private static Object[] partsOf(CompositeType type, @Nullable Object value, SessionImplementor session) {
        return value == null ? new Object[type.getSubtypes().length] : type.getPropertyValues(value, session);
    }

    private static boolean compare(
            Type type, @Nullable Object left, @Nullable Object right, SessionImplementor session, boolean rounded) {
        if (left == right) {
            return true;
        }
        if (!isFetched(left) || !isFetched(right)) {
            return false;
        }
        if (type instanceof CompositeType composite && !type.isAnyType()) {
            // Null and an embeddable of nulls are stored alike.
            Type[] parts = composite.getSubtypes();
            Object[] lefts = partsOf(composite, left, session);
            Object[] rights = partsOf(composite, right, session);
            return (rounded || (left != null && right != null))
                    && IntStream.range(0, parts.length)
                            .allMatch(i -> compare(parts[i], lefts[i], rights[i], session, rounded));
        }
        if (left == null || right == null) {
            return false;
        }
        if (type.isAssociationType()) {
            return type.isEntityType() && type.isEqual(left, right, session.getFactory());
        }
        return !type.isDirty(left, right, session) || (rounded && withinAMicrosecond(left, right));
    }

    private static boolean withinAMicrosecond(Object left, Object right) {
        return left instanceof Temporal one
                && right instanceof Temporal other
                && one.isSupported(ChronoUnit.NANOS)
                && Duration.between(one, other).abs().compareTo(ChronoUnit.MICROS.getDuration()) < 0;
    }
}
