package dev.ticketlock.verification.bench.peers;

import dev.ticketlock.verification.bench.load.BlockingLock;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.server.Server;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.RetryOneTime;

/** Curator's mutex on one ZooKeeper session. */
public final class CuratorLocks implements Client {
    private final CuratorFramework curator;

    public CuratorLocks(Server server) {
        curator = CuratorFrameworkFactory.builder()
                .connectString(server.address().toString())
                .ensembleTracker(false)
                .retryPolicy(new RetryOneTime(100))
                .build();
        curator.start();
    }

    @Override
    public BlockingLock blocking() {
        return (key, section) -> {
            InterProcessMutex mutex = new InterProcessMutex(curator, "/" + key);
            mutex.acquire();
            section.run();
            mutex.release();
        };
    }
}
