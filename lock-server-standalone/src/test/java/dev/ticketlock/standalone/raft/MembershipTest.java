package dev.ticketlock.standalone.raft;

import static dev.ticketlock.standalone.raft.ClusterActions.ADD;
import static dev.ticketlock.standalone.raft.ClusterActions.OUTCOME;
import static dev.ticketlock.standalone.raft.ClusterActions.REMOVE;
import static dev.ticketlock.standalone.raft.ClusterActions.TRANSFER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.server.RawClient;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MembershipTest extends ClusterTest {
    @Test
    void aLostMemberIsReplacedUnderItsOwnNameWithoutDisturbingClients() throws IOException {
        TestMember leader = cluster.start().leader();
        TestMember lost = cluster.followers().get(0);
        TestMember contact = cluster.followers().get(1);
        try (RawClient client = leader.connect()) {
            long token = client.take(1, "key");
            cluster.churn(200);
            lost.wipe();

            contact.act(REMOVE, lost.name);
            assertThat(contact.act(REMOVE, lost.name)).containsEntry(OUTCOME, lost.name + " is not a member");
            TestMember replacement = cluster.newcomer(lost.name, contact).start();
            assertThat(contact.act(ADD, replacement.asPeer()))
                    .containsEntry(OUTCOME, "Added " + lost.name + ": the cluster has 3 members");
            assertThat(contact.act(ADD, replacement.asPeer()))
                    .containsEntry(OUTCOME, lost.name + " is already a member");
            client.expectNothing();

            // From here on, no commit is possible without the replacement.
            replacement.close();
            replacement.start();
            cluster.awaitReady();
            leader.close();
            cluster.release(token, "key");
            cluster.assertReplicasAgree();
        }
    }

    @Test
    void everyFounderCanBeReplacedTheLeaderIncluded() throws Exception {
        long token = cluster.start().take("key");
        Object identity = cluster.leader().mode().status().get("identity");
        List<TestMember> founders = List.copyOf(cluster.members);

        for (TestMember founder : founders) {
            TestMember newcomer =
                    cluster.newcomer("new-" + founder.name, founder).start();
            founder.act(ADD, newcomer.asPeer());
            founder.act(TRANSFER, founder.name);
            newcomer.act(REMOVE, founder.name);
        }
        assertThat(founders.get(0).awaitFatal()).contains("removed from the cluster");
        List<TestMember> newcomers = cluster.members.subList(3, 6);
        cluster.close();
        newcomers.forEach(TestMember::start);

        cluster.release(token, "key");
        assertThat(cluster.leader().mode().status()).containsEntry("identity", identity);
        cluster.assertReplicasAgree();
    }

    @Test
    void changesThatWouldStopTheClusterAreRefused() throws IOException {
        TestMember leader = cluster.start().leader();
        TestMember down = cluster.followers().get(0);
        TestMember up = cluster.followers().get(1);
        try (RawClient client = leader.connect()) {
            down.close();

            assertThatThrownBy(() -> up.act(TRANSFER, down.name)).hasMessageContaining("does not answer");
            assertThatThrownBy(() -> leader.act(REMOVE, up.name)).hasMessageContaining("would stop the cluster");
            assertThatThrownBy(() -> leader.act(TRANSFER, "n9")).hasMessage("n9 is not a member");
            assertThatThrownBy(() -> leader.act(ADD, up.asPeer().replace(up.name + "=", "n9=")))
                    .hasMessageEndingWith("is " + up.name + ", not n9");
            leader.act(REMOVE, down.name);
            assertThatThrownBy(() -> leader.act(REMOVE, up.name)).hasMessageContaining("at least 2 members");
            client.expectNothing();
        }
    }
}
