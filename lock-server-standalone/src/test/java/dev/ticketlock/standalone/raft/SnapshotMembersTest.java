package dev.ticketlock.standalone.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.commons.support.ReflectionSupport.tryToReadFieldValue;

import dev.ticketlock.standalone.raft.PeerMessage.Kind;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto.SnapshotChunkProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.LogProtoUtils;
import org.apache.ratis.util.ProtoUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each chunk of a snapshot carries its sender's list of members. */
class SnapshotMembersTest extends ClusterTest {
    private PeerService service;
    private RaftServer.Division follower;
    private RaftConfiguration members;

    @BeforeEach
    void findAFollower() throws Exception {
        cluster.start().take("committed");
        cluster.assertReplicasAgree();
        Object mode = cluster.followers().get(0).mode();
        service = ((RaftMember) field(mode, "raft")).service();
        follower = (RaftServer.Division) field(service, "division");
        members = follower.getRaftConf();
    }

    @Test
    void anElectionNeverFindsTheMembersHalfReplaced() {
        PeerMessage chunk = chunk();
        CompletableFuture<Void> sending = CompletableFuture.runAsync(
                () -> {
                    for (int i = 0; i < 200; i++) {
                        assertThat(service.answer(chunk).kind()).isEqualTo(Kind.ANSWER);
                    }
                },
                task -> new Thread(task).start());

        Set<RaftConfiguration> seen = new HashSet<>();
        do {
            // As a candidate reads them.
            synchronized (follower) {
                seen.add(follower.getRaftConf());
            }
        } while (!sending.isDone());

        sending.join();
        assertThat(seen).containsExactly(members);
    }

    /** Of a snapshot that the follower is already past, so it needs no content. */
    private PeerMessage chunk() {
        long term = follower.getInfo().getCurrentTerm();
        LogEntryProto sendersMembers = LogProtoUtils.toLogEntryProto(members, term, members.getLogEntryIndex());
        InstallSnapshotRequestProto request = InstallSnapshotRequestProto.newBuilder()
                .setServerRequest(RaftRpcRequestProto.newBuilder()
                        .setRequestorId(follower.getInfo().getLeaderId().toByteString())
                        .setReplyId(follower.getId().toByteString())
                        .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(
                                follower.getMemberId().getGroupId())))
                .setLeaderTerm(term)
                .setSnapshotChunk(SnapshotChunkProto.getDefaultInstance())
                .setLastRaftConfigurationLogEntryProto(sendersMembers)
                .build();
        return new PeerMessage(Kind.INSTALL_SNAPSHOT, request.toByteString());
    }

    private static Object field(Object owner, String name) throws Exception {
        return tryToReadFieldValue(owner.getClass().getDeclaredField(name), owner)
                .get();
    }
}
