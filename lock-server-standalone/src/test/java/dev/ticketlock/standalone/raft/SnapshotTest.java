package dev.ticketlock.standalone.raft;

import static dev.ticketlock.standalone.raft.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.Frame;
import dev.ticketlock.server.HeldLock;
import dev.ticketlock.server.RawClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SnapshotTest extends ClusterTest {
    @Test
    void holdersDeadlinesAndTokensSurviveARestartOfEveryMember() throws IOException {
        long inSnapshot = cluster.start().take("in-snapshot");
        cluster.churn(200);
        await().until(() -> cluster.running().stream().allMatch(member -> member.number("snapshotIndex") > 0));
        long inLog = cluster.take("in-log");
        long started = System.nanoTime();
        Duration before = remaining("in-snapshot");
        Object identity = cluster.leader().mode().status().get("identity");

        cluster.close();
        long stopped = System.nanoTime();
        cluster.members.forEach(TestMember::start);
        Duration down = Duration.ofNanos(System.nanoTime() - stopped);
        assertThat(cluster.take("new")).isEqualTo(inLog + 1);

        Duration after = remaining("in-snapshot");
        Duration up = Duration.ofNanos(System.nanoTime() - started).minus(down);
        assertThat(after).isBetween(before.minus(up).minus(Reign.TICK), before);
        assertThat(cluster.leader().mode().status()).containsEntry("identity", identity);
        cluster.release(inSnapshot, "in-snapshot");
        cluster.release(inLog, "in-log");
        cluster.assertReplicasAgree();
    }

    private Duration remaining(String key) {
        HeldLock held = cluster.leader().server().heldLocks(key, 1).get(0);
        return held.remaining();
    }

    @Test
    void theLogStaysBoundedWhileAMemberIsDownAndASnapshotCatchesItUp() throws IOException {
        TestMember absent = cluster.start().followers().get(0);
        absent.close();
        TestMember leader = cluster.leader();
        try (RawClient holder = leader.connect();
                RawClient waiter = leader.connect()) {
            long token = holder.take(1, "b");
            waiter.queue(1, "a", "b");
            cluster.churn(2000);
            for (TestMember member : cluster.running()) {
                await().ignoreException(UncheckedIOException.class).until(() -> bytesOnDisk(member) < 200_000);
            }

            absent.start();
            await().until(() -> absent.number("snapshotsInstalled") > 0);
            cluster.assertReplicasAgree();
            // The waiter and its reservation came with the snapshot, or this grant would make the replicas differ.
            holder.send(Frame.release(token, "b"));
            token = waiter.expectGrant(1, "b");
            cluster.assertReplicasAgree();

            absent.close();
            cluster.start().leader().act(ClusterActions.TRANSFER, absent.name);
            await().until(absent::serves);
            cluster.release(token, "a");
        }
    }

    private static long bytesOnDisk(TestMember member) throws IOException {
        return member.files("").stream()
                .mapToLong(path -> path.toFile().length())
                .sum();
    }
}
