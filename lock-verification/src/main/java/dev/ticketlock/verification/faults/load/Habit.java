package dev.ticketlock.verification.faults.load;

import dev.ticketlock.client.LockRequest;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** How a {@link Worker} uses its locks. */
public enum Habit {
    /** Short work on a few contended keys, so that faults meet requests in flight. */
    BUSY("busy-", 4, 2) {
        @Override
        Duration work(Duration lease, Random random) {
            return random.nextInt(500) == 0 ? pastThe(lease) : Duration.ofMillis(random.nextInt(15));
        }
    },
    /** Tickets that last through an election, and are often held to their very end while others wait. */
    SLOW("slow-", 2, 4) {
        @Override
        Duration work(Duration lease, Random random) {
            return random.nextBoolean() ? pastThe(lease) : Duration.ofMillis(random.nextLong(lease.toMillis()));
        }
    };

    private final String keyPrefix;
    private final int keyCount;
    private final int longestLeaseSeconds;

    Habit(String keyPrefix, int keyCount, int longestLeaseSeconds) {
        this.keyPrefix = keyPrefix;
        this.keyCount = keyCount;
        this.longestLeaseSeconds = longestLeaseSeconds;
    }

    abstract Duration work(Duration lease, Random random);

    /** One request in four draws three keys, in any order and with repeats. */
    LockRequest request(Random random) {
        List<String> keys = random.ints(random.nextInt(4) == 0 ? 3 : 1, 0, keyCount)
                .mapToObj(number -> keyPrefix + number)
                .toList();
        return LockRequest.of(keys, Duration.ofMillis(100))
                .withMaxWait(Duration.ofSeconds(random.nextInt(4)))
                .withLease(Duration.ofSeconds(1 + random.nextLong(longestLeaseSeconds)));
    }

    private static Duration pastThe(Duration lease) {
        return lease.plusMillis(200);
    }
}
