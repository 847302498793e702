package dev.ticketlock.server.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.protocol.LockKey;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeyMapTest {
    @Test
    void behavesAsOneMapWhileItGrowsLargeAndShrinks() {
        Random random = new Random(1);
        KeyMap<Integer> map = new KeyMap<>();
        Map<LockKey, Integer> reference = new HashMap<>();
        for (int step = 0; step < 300_000; step++) {
            LockKey key = LockKey.of("k" + random.nextInt(40_000));
            assertThat(map.get(key)).isEqualTo(reference.get(key));
            if (random.nextInt(100) < (step < 120_000 ? 85 : 3)) {
                map.put(key, step);
                reference.put(key, step);
            } else {
                map.remove(key);
                reference.remove(key);
            }
            assertThat(map.size()).isEqualTo(reference.size());
        }
    }
}
