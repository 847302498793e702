package dev.ticketlock.standalone.raft;

import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.raft.PeerMessage.Kind;
import java.io.IOException;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.RaftServerProtocol;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/** Answers other members' requests. */
final class PeerService {
    private final RaftServer.Division division;
    private final RaftServerProtocol raft;
    private final Membership membership;
    private final MemberDirectory directory;

    PeerService(RaftServer.Division division, Membership membership, MemberDirectory directory) {
        this.directory = directory;
        this.division = division;
        this.raft = division.getRaftServer();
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

    /**
     * Ratis drops its list of members before it adopts the one that comes with a snapshot. It does so outside its lock,
     * where an election would run among the wrong members or stop the node, and even for a leader that it has refused.
     * A leader that is turned down here sends a heartbeat next, which settles who follows whom.
     */
    private MessageLite installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        synchronized (division) {
            DivisionInfo info = division.getInfo();
            // In any other role, Ratis would wait here for a thread that needs this lock.
            if (!info.isFollower() || info.getCurrentTerm() != request.getLeaderTerm()) {
                throw new IOException("this member is not a follower in term " + request.getLeaderTerm());
            }
            return raft.installSnapshot(request);
        }
    }
}
