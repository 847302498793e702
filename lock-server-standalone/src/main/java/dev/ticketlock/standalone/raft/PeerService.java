package dev.ticketlock.standalone.raft;

import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.raft.PeerMessage.Kind;
import java.io.IOException;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.server.protocol.RaftServerProtocol;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/** Answers other members' requests. */
final class PeerService {
    private final RaftServerProtocol raft;
    private final ClusterView view;
    private final Membership membership;
    private final MemberDirectory directory;

    PeerService(RaftServerProtocol raft, ClusterView view, Membership membership, MemberDirectory directory) {
        this.directory = directory;
        this.raft = raft;
        this.view = view;
        this.membership = membership;
    }

    PeerMessage answer(PeerMessage request) {
        try {
            return switch (request.kind()) {
                case REQUEST_VOTE, APPEND_ENTRIES, INSTALL_SNAPSHOT, START_ELECTION ->
                    new PeerMessage(Kind.ANSWER, callRaft(request).toByteString());
                case PING -> PeerMessage.ofText(Kind.ANSWER, "");
                default -> PeerMessage.ofText(Kind.ANSWER, membership.perform(request.kind(), request.text()));
            };
        } catch (IOException | OperatorException e) {
            return PeerMessage.ofText(Kind.REFUSAL, String.valueOf(e.getMessage()));
        }
    }

    // One at a time: Ratis appends outside its own lock, and a vote must not be decided while an append is under way.
    private synchronized MessageLite callRaft(PeerMessage request) throws IOException {
        return switch (request.kind()) {
            case REQUEST_VOTE -> {
                MessageLite vote = raft.requestVote(RequestVoteRequestProto.parseFrom(request.body()));
                directory.syncVotes();
                yield vote;
            }
            case APPEND_ENTRIES -> raft.appendEntries(AppendEntriesRequestProto.parseFrom(request.body()));
            case INSTALL_SNAPSHOT -> installSnapshot(InstallSnapshotRequestProto.parseFrom(request.body()));
            default -> raft.startLeaderElection(StartLeaderElectionRequestProto.parseFrom(request.body()));
        };
    }

    /** Ratis adopts a chunk's list of members even as it refuses the chunk for coming from a deposed leader. */
    private MessageLite installSnapshot(InstallSnapshotRequestProto chunk) throws IOException {
        return raft.installSnapshot(
                chunk.getLeaderTerm() < view.term()
                        ? chunk.toBuilder()
                                .clearLastRaftConfigurationLogEntryProto()
                                .build()
                        : chunk);
    }
}
