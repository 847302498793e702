package dev.ticketlock.server.table;

import dev.ticketlock.protocol.LockKey;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A map whose memory follows its size. It cannot be iterated, as hash order may differ between replicas. Keys are
 * comparable, so chosen collisions cost O(log n).
 */
final class KeyMap<V> {
    private final HighWater highWater = new HighWater();
    private Map<LockKey, V> entries = new HashMap<>();

    int size() {
        return entries.size();
    }

    @Nullable
    V get(LockKey key) {
        return entries.get(key);
    }

    void put(LockKey key, V value) {
        entries.put(key, value);
    }

    void remove(LockKey key) {
        entries.remove(key);
        if (highWater.fellFar(entries.size())) {
            entries = new HashMap<>(entries);
        }
    }
}
