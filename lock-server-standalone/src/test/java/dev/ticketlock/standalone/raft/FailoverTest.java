package dev.ticketlock.standalone.raft;

import static dev.ticketlock.server.Frame.acquire;
import static dev.ticketlock.standalone.raft.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.Frame;
import dev.ticketlock.server.RawClient;
import dev.ticketlock.server.ServerLimits;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FailoverTest extends ClusterTest {
    private static Frame verdictOf(TestMember member) throws IOException {
        try (RawClient client = new RawClient(new Socket(), member.port)) {
            return client.handshake("");
        }
    }

    @Test
    void followersSendClientsToTheLeadersAdvertisedAddress() {
        cluster.members.forEach(member -> member.options.add("--advertise=" + member.name + ".locks.test:7000"));
        TestMember leader = cluster.start().leader();

        for (TestMember follower : cluster.followers()) {
            await().until(() -> verdictOf(follower), Frame.of('M', 0, leader.name + ".locks.test:7000")::equals);
            assertThat(follower.mode().status())
                    .containsEntry("role", "follower")
                    .containsEntry("leader", leader.name)
                    .containsEntry("identity", leader.mode().status().get("identity"));
            assertThat(follower.meters.get("ticketlock.cluster.leader").gauge().value())
                    .isZero();
        }
        assertThat((String) leader.mode().status().get("identity")).matches("[0-9a-f]{64}");
        assertThat(leader.meters.get("ticketlock.cluster.leader").gauge().value())
                .isOne();
    }

    @Test
    void holdersAndTokensSurviveTheLeaderAndWaitersDoNot() throws IOException {
        TestMember first = cluster.start().leader();
        try (RawClient holder = first.connect();
                RawClient waiter = first.connect()) {
            long token = holder.take(7, "b");
            holder.take(8, "withdrawn");
            waiter.queue(1, "a", "b");
            first.close();

            try (RawClient next = cluster.leader().connect()) {
                assertThat(next.findsTaken("a")).as("the waiter's reservation").isFalse();
                assertThat(next.findsTaken("b")).isTrue();
                next.release(token, "b");
                assertThat(next.take(1, "b")).isGreaterThan(token);
                assertThat(next.ask(Frame.withdraw(holder.id(), 8, "withdrawn")).op())
                        .isEqualTo('W');
                assertThat(next.findsTaken("withdrawn")).isFalse();
            }
        }
    }

    @Test
    void aLeaseEndsDespiteRepeatedElectionsAndNeverEarly() throws IOException {
        long sent;
        try (RawClient holder = cluster.start().leader().connect()) {
            sent = System.nanoTime();
            assertThat(holder.ask(acquire(0, 2, 1, "key")).op()).isEqualTo('A');
        }
        long firstTerm = cluster.leader().number("term");

        await().pollInterval(Duration.ofMillis(300)).until(() -> {
            cluster.leader().act(ClusterActions.TRANSFER, "");
            try (RawClient client = cluster.leader().connect()) {
                return !client.findsTaken("key");
            }
        });

        assertThat(Duration.ofNanos(System.nanoTime() - sent)).isGreaterThanOrEqualTo(Duration.ofSeconds(2));
        assertThat(cluster.leader().number("term")).isGreaterThan(firstTerm + 1);
        cluster.assertReplicasAgree();
    }

    @Test
    void aLeaderWithoutAQuorumGrantsNothingAndClosesItsClients() throws IOException {
        TestMember leader = cluster.start().leader();
        try (RawClient asking = leader.connect();
                RawClient idle = leader.connect()) {
            long token = asking.take(1, "before");
            cluster.followers().forEach(TestMember::close);
            asking.send(acquire(0, 60, 2, "after"));

            assertThat(asking.isClosedByServer()).isTrue();
            assertThat(idle.isClosedByServer()).isTrue();
            assertThat(verdictOf(leader)).isEqualTo(Frame.of('M', 0, ""));
            assertThat(leader.mode().readiness().ready()).isFalse();

            cluster.start().release(token, "before");
        }
    }

    @Test
    void aStoppingLeaderAnswersEveryGrantThatItCommitsAndLeavesASuccessor() throws IOException {
        TestMember leader = cluster.start().leader();
        int answered = 0;
        try (RawClient client = leader.connect()) {
            client.take(1000, "first");
            for (int owner = 1; owner <= 300; owner++) {
                client.send(acquire(0, 60, owner, "key" + owner));
            }
            leader.stopGracefully();
            while (client.in.available() > 0) {
                assertThat(client.read().op()).isEqualTo('A');
                answered++;
            }
        }

        assertThat(cluster.running())
                .anyMatch(member -> member.mode().status().get("role").equals("leader"));
        cluster.take("last");
        assertThat(cluster.leader().server().usage().table().grants()).isEqualTo(answered + 2);
    }

    @Test
    void theLeadersFloorAndLimitsReachEveryReplica() throws IOException {
        TestMember strict = cluster.members.get(0);
        strict.tokenFloor = 8_000_000_000_000_000_000L;
        strict.limits = new ServerLimits(1000, 1000, 1000, 600, 1000, 1);
        cluster.start().leader().act(ClusterActions.TRANSFER, strict.name);
        await().until(strict::serves);

        long token;
        try (RawClient client = strict.connect()) {
            token = client.take(1, "key");
            client.queue(2, "key");
            assertThat(client.ask(acquire(60, 60, 3, "key")).op()).isEqualTo('B');
            cluster.assertReplicasAgree();
        }
        strict.stopGracefully();

        assertThat(token).isGreaterThan(strict.tokenFloor);
        assertThat(cluster.take("other")).isGreaterThan(token);
    }
}
