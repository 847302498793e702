package dev.ticketlock.spring.internal;

import dev.ticketlock.client.InvalidLockKeyException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/** The text that a value puts into a key. It refuses values whose text would not name one thing on every instance. */
public final class KeyText {
    private static final int MAX_DEPTH = 3;

    private KeyText() {}

    /** Throws {@link InvalidLockKeyException} for null, a container, and an object that prints its identity. */
    public static String of(@Nullable Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof Number) {
            return value.toString();
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (value instanceof Optional<?> optional) {
            return of(optional.orElse(null));
        }
        if (value instanceof Collection<?> || value instanceof Map<?, ?> || ObjectUtils.isArray(value)) {
            throw new InvalidLockKeyException("A " + ObjectUtils.nullSafeClassName(value)
                    + " cannot be part of one lock key. For several keys, make a flat collection the whole key");
        }
        if (value instanceof Date || value instanceof Calendar) {
            throw new InvalidLockKeyException(
                    "The text of a " + value.getClass().getName() + " depends on each"
                            + " instance's time zone. Use an Instant or a LocalDate as the key");
        }
        String text = value == null ? null : value.toString();
        if (value == null || text == null) {
            throw new InvalidLockKeyException(
                    "A null reached the lock key. If null is expected, give it a text, as in (#id ?: 'none')");
        }
        if (text.indexOf('@') >= 0) {
            refuseIdentity(value, text, 0);
        }
        return text;
    }

    /** The elements of a collection or an array; any other value is its own only element. */
    public static Collection<? extends @Nullable Object> elements(@Nullable Object value) {
        if (value instanceof Collection<?> collection) {
            return collection;
        }
        return isSeveral(value) ? Arrays.asList(ObjectUtils.toObjectArray(value)) : Collections.singleton(value);
    }

    /** Bytes and characters spell one value, so a lock for each of them is never what was meant. */
    static boolean isSeveral(@Nullable Object value) {
        return value instanceof Collection<?>
                || (ObjectUtils.isArray(value) && !(value instanceof byte[] || value instanceof char[]));
    }

    /** Judges the text and not the class, as a proxy overrides toString only to pass it on. */
    private static void refuseIdentity(Object value, String text, int depth) {
        for (Class<?> ancestor = value.getClass(); ancestor != null; ancestor = ancestor.getSuperclass()) {
            if (text.contains(ancestor.getName() + '@')) {
                throw new InvalidLockKeyException(ancestor.getTypeName() + " has no toString of its own, so equal"
                        + " values would get different locks. Use one of its properties as the key");
            }
        }
        if (depth < MAX_DEPTH) {
            for (Object part : partsOf(value)) {
                if (part != null) {
                    refuseIdentity(part, text, depth + 1);
                }
            }
        }
    }

    /** What the value's text may quote. A record, like most generated toString methods, prints its fields. */
    private static Collection<? extends @Nullable Object> partsOf(Object value) {
        if (isSeveral(value)) {
            return elements(value);
        }
        if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        }
        List<@Nullable Object> parts = new ArrayList<>();
        if (value instanceof Map<?, ?> map) {
            parts.addAll(map.keySet());
            parts.addAll(map.values());
        } else {
            ReflectionUtils.doWithFields(
                    value.getClass(),
                    field -> parts.add(field.get(value)),
                    field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible());
        }
        return parts;
    }
}
