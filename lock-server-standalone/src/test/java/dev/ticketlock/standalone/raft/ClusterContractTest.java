package dev.ticketlock.standalone.raft;

import dev.ticketlock.server.ServerContract;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class ClusterContractTest extends ServerContract {
    private static TestCluster cluster;

    @BeforeAll
    static void start(@TempDir Path directory) {
        cluster = new TestCluster(directory, TestCluster.FREQUENT_SNAPSHOTS, "--election-timeout-ms=2000").start();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Override
    protected int port() {
        return cluster.leader().port;
    }
}
