package dev.ticketlock.verification.bench.peers;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** The home-made Redis lock: {@code SET NX PX}, polled, and a script that deletes only the owner's key. */
final class BareRedis {
    static final long LEASE_MILLIS = 30_000;
    static final String RELEASE_SCRIPT =
            "if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('del', KEYS[1]) end return 0";

    private static final long POLL_MILLIS = 1;
    static final Executor AT_NEXT_POLL =
            CompletableFuture.delayedExecutor(POLL_MILLIS, TimeUnit.MILLISECONDS, Runnable::run);

    private static final AtomicLong OWNERS = new AtomicLong();

    private BareRedis() {}

    /** Cheaper than the usual UUID, and unique because all clients are in this JVM. */
    static long newOwner() {
        return OWNERS.incrementAndGet();
    }

    static void cycle(String key, BooleanSupplier tryAcquire, Runnable section, BooleanSupplier release)
            throws InterruptedException {
        while (!tryAcquire.getAsBoolean()) {
            Thread.sleep(POLL_MILLIS);
        }
        section.run();
        if (!release.getAsBoolean()) {
            throw notHeld(key);
        }
    }

    static IllegalStateException notHeld(String key) {
        return new IllegalStateException(key + " was no longer held at its release");
    }
}
