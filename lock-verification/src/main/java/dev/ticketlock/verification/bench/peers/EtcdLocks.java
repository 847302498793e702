package dev.ticketlock.verification.bench.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ticketlock.verification.bench.load.AsyncLock;
import dev.ticketlock.verification.bench.load.BlockingLock;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.server.Server;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Lease;
import io.etcd.jetcd.Lock;
import io.etcd.jetcd.lock.LockResponse;
import java.time.Duration;

/** etcd's lock service through jetcd. Each caller keeps one lease for all its cycles, which saves a commit in each. */
public final class EtcdLocks implements Client {
    private static final Duration LEASE = Duration.ofDays(1);

    private final Lock locks;
    private final Lease leases;

    public EtcdLocks(Server server) {
        var etcd = io.etcd.jetcd.Client.builder()
                .endpoints("http://" + server.address())
                .build();
        locks = etcd.getLockClient();
        leases = etcd.getLeaseClient();
    }

    @Override
    public BlockingLock blocking() {
        long lease = newLease();
        return (key, section) -> {
            LockResponse held = locks.lock(ByteSequence.from(key, UTF_8), lease).join();
            section.run();
            locks.unlock(held.getKey()).join();
        };
    }

    @Override
    public AsyncLock async() {
        long lease = newLease();
        return AsyncLock.<LockResponse>of(
                key -> locks.lock(ByteSequence.from(key, UTF_8), lease), held -> locks.unlock(held.getKey()));
    }

    private long newLease() {
        return leases.grant(LEASE.toSeconds()).join().getID();
    }
}
