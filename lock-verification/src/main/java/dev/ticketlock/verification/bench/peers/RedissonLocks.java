package dev.ticketlock.verification.bench.peers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ticketlock.verification.bench.load.AsyncLock;
import dev.ticketlock.verification.bench.load.BlockingLock;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.server.Server;
import java.util.function.BiFunction;
import org.redisson.Redisson;
import org.redisson.api.RFencedLock;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson's locks. Each has a fixed lease, which spares it the renewal timer. */
public final class RedissonLocks implements Client {
    private final RedissonClient redisson;
    private final BiFunction<RedissonClient, String, RLock> kind;

    private RedissonLocks(Server server, BiFunction<RedissonClient, String, RLock> kind) {
        Config config = new Config();
        // There is no replica to wait for, and the default of 32 event loops is too many for a small machine.
        config.setCheckLockSyncedSlaves(false)
                .setNettyThreads(Runtime.getRuntime().availableProcessors());
        // A burst of 1,024 on a cold JVM outlasts the default of 3 s.
        config.useSingleServer().setAddress("redis://" + server.address()).setTimeout(30_000);
        this.redisson = Redisson.create(config);
        this.kind = kind;
    }

    public static Client plain(Server server) {
        return new RedissonLocks(server, RedissonClient::getLock);
    }

    public static Client fair(Server server) {
        return new RedissonLocks(server, RedissonClient::getFairLock);
    }

    public static Client fenced(Server server) {
        return new RedissonLocks(server, RedissonClient::getFencedLock);
    }

    @Override
    public BlockingLock blocking() {
        return (key, section) -> {
            RLock lock = kind.apply(redisson, key);
            if (lock instanceof RFencedLock fenced) {
                fenced.lockAndGetToken(BareRedis.LEASE_MILLIS, MILLISECONDS);
            } else {
                lock.lock(BareRedis.LEASE_MILLIS, MILLISECONDS);
            }
            try {
                section.run();
            } finally {
                lock.unlock();
            }
        };
    }

    @Override
    public AsyncLock async() {
        // Redisson lets one "thread id" in again, so each caller needs its own.
        long owner = -BareRedis.newOwner();
        return AsyncLock.<RLock>of(
                key -> {
                    RLock lock = kind.apply(redisson, key);
                    return lock.lockAsync(BareRedis.LEASE_MILLIS, MILLISECONDS, owner)
                            .thenApply(locked -> lock);
                },
                lock -> lock.unlockAsync(owner));
    }
}
