package dev.ticketlock.spring.internal.observation;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** One value for each lock name. A template's names can come from data, so their number is bounded. Thread-safe. */
final class LockNames<T> {
    static final int MAX_NAMES = 200;

    private final Map<String, T> values = new ConcurrentHashMap<>();
    private final Function<String, T> valueOfTag;

    LockNames(Function<String, T> valueOfTag) {
        this.valueOfTag = valueOfTag;
    }

    T get(String name) {
        String tag = name.isEmpty() ? "none" : name;
        T known = values.get(tag);
        return known != null ? known : values.computeIfAbsent(values.size() < MAX_NAMES ? tag : "other", valueOfTag);
    }
}
