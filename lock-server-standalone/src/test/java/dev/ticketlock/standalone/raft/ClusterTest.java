package dev.ticketlock.standalone.raft;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Gives each test three members of its own, not yet started. These tests mostly wait, so they run side by side. */
@Execution(ExecutionMode.CONCURRENT)
abstract class ClusterTest {
    @TempDir
    Path directory;

    TestCluster cluster;

    @BeforeEach
    void prepareCluster() {
        cluster = new TestCluster(directory, TestCluster.FREQUENT_SNAPSHOTS);
    }

    @AfterEach
    void stopCluster() {
        cluster.close();
    }
}
