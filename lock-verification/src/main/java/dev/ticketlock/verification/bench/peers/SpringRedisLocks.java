package dev.ticketlock.verification.bench.peers;

import dev.ticketlock.verification.bench.load.BlockingLock;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.server.Server;
import java.util.concurrent.locks.Lock;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;

/** Spring Integration's registry on Lettuce. Waiters are woken by a message: by default they poll every 100 ms. */
public final class SpringRedisLocks implements Client {
    private final RedisLockRegistry registry;

    public SpringRedisLocks(Server server) {
        LettuceConnectionFactory connections = new LettuceConnectionFactory(
                server.address().host(), server.address().port());
        connections.afterPropertiesSet();
        registry = new RedisLockRegistry(connections, "bench");
        registry.setRedisLockType(RedisLockRegistry.RedisLockType.PUB_SUB_LOCK);
    }

    @Override
    public BlockingLock blocking() {
        return (key, section) -> {
            Lock lock = registry.obtain(key);
            lock.lock();
            try {
                section.run();
            } finally {
                lock.unlock();
            }
        };
    }
}
