package dev.ticketlock.server.table;

import dev.ticketlock.protocol.LockKey;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A map whose memory follows its size. It cannot be iterated, as hash order may differ between replicas. Keys are
 * comparable, so chosen collisions cost O(log n).
 *
 * <p>Most keys come and go at once, so new ones stay in a small map. Writing them all over a large one would have the
 * collector rescan it without end.
 */
final class KeyMap<V> {
    private static final int MAX_RECENT = 8192;

    private final HighWater highWater = new HighWater();
    private final Map<LockKey, V> recent = new HashMap<>();
    private Map<LockKey, V> older = new HashMap<>();

    int size() {
        return recent.size() + older.size();
    }

    @Nullable
    V get(LockKey key) {
        V value = recent.get(key);
        return value != null ? value : older.get(key);
    }

    void put(LockKey key, V value) {
        if (older.replace(key, value) == null) {
            recent.put(key, value);
        }
        if (recent.size() > MAX_RECENT) {
            older.putAll(recent);
            recent.clear();
        }
    }

    void remove(LockKey key) {
        if (recent.remove(key) == null && older.remove(key) != null && highWater.fellFar(older.size())) {
            older = new HashMap<>(older);
        }
    }
}
