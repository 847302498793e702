package dev.ticketlock.standalone.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.standalone.raft.PeerMessage.Kind;
import java.io.IOException;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto.SnapshotChunkProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.util.ProtoUtils;
import org.junit.jupiter.api.Test;

class DeposedLeaderTest extends ClusterTest {
    /** As from a leader that was paused in the middle of a snapshot, and woke after the members had changed. */
    @Test
    void itsSnapshotDoesNotBringBackAnOldListOfMembers() throws IOException {
        TestMember receiver = cluster.start().followers().get(0);
        TestMember sender = cluster.followers().get(1);
        Greeting from = greetingOf(sender);
        Greeting to = greetingOf(receiver);
        InstallSnapshotRequestProto chunk = InstallSnapshotRequestProto.newBuilder()
                .setServerRequest(RaftRpcRequestProto.newBuilder()
                        .setRequestorId(from.id().raftId().toByteString())
                        .setReplyId(to.id().raftId().toByteString())
                        .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(
                                to.founders().groupId())))
                .setLeaderTerm(receiver.number("term") - 1)
                .setSnapshotChunk(SnapshotChunkProto.getDefaultInstance())
                .setLastRaftConfigurationLogEntryProto(LogEntryProto.newBuilder()
                        .setConfigurationEntry(RaftConfigurationProto.newBuilder()
                                .addPeers(from.id().at(peerAddress(sender)).getRaftPeerProto())
                                .addPeers(to.id().at(peerAddress(receiver)).getRaftPeerProto())))
                .build();

        try (PeerSockets sockets = new PeerSockets(null, () -> from);
                PeerLink link = sockets.dial(peerAddress(receiver))) {
            PeerMessage answer =
                    link.call(new PeerMessage(Kind.INSTALL_SNAPSHOT, chunk.toByteString()), TestCluster.PATIENCE);
            assertThat(answer.text()).contains("not a follower in term");
        }

        assertThat(receiver.mode().status()).extractingByKey("members", LIST).hasSize(3);
    }

    private static Greeting greetingOf(TestMember member) throws IOException {
        Greeting visitor = new Greeting(MemberId.fresh("visitor"), peerAddress(member), 0, "", Founders.UNKNOWN);
        try (PeerSockets sockets = new PeerSockets(null, () -> visitor);
                PeerLink link = sockets.dial(peerAddress(member))) {
            return link.remote();
        }
    }

    private static Address peerAddress(TestMember member) {
        return new Address("127.0.0.1", member.peerPort);
    }
}
