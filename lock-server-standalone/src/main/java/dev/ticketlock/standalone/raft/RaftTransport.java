package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.standalone.raft.PeerMessage.Kind;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/**
 * Carries Ratis's calls to other members over blocking sockets. Ratis's gRPC transport would hand each entry through
 * several more threads, send a second round for each commit, and take Ratis's own admin calls on the peer port.
 */
final class RaftTransport implements RaftServerRpc, ServerFactory {
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(2);

    private final ClusterSettings settings;
    private final MemberDirectory directory;
    private final PeerSockets sockets;
    private final Map<RaftPeerId, PeerClient> clients = new ConcurrentHashMap<>();
    private volatile boolean enabled;

    RaftTransport(ClusterSettings settings, MemberDirectory directory, PeerSockets sockets) {
        this.settings = settings;
        this.directory = directory;
        this.sockets = sockets;
    }

    /** Until this call, nothing is sent: a node does not stand for election before its files have been checked. */
    void enable() {
        enabled = true;
    }

    PeerClient client(RaftPeerId id) throws IOException {
        PeerClient client = clients.get(id);
        if (client == null || !enabled) {
            throw new IOException("member " + id + " is not known here yet");
        }
        return client;
    }

    void keepWarm(Collection<RaftPeer> members) {
        for (RaftPeer member : members) {
            PeerClient client = clients.get(member.getId());
            if (client != null && !member.getId().equals(directory.id().raftId())) {
                client.keepWarm();
            }
        }
    }

    /** A founder is dialled where this node's options say, if they name it; any other where it was added. */
    Address addressOf(RaftPeer peer) {
        MemberId member = MemberId.of(peer.getId());
        Address recorded = Address.parse(peer.getAddress(), Peer.DEFAULT_PORT);
        return directory.founders().members().contains(member)
                ? settings.peers().getOrDefault(member.name(), recorded)
                : recorded;
    }

    @Override
    public void addRaftPeers(Collection<RaftPeer> peers) {
        for (RaftPeer peer : peers) {
            Address address = addressOf(peer);
            clients.compute(
                    peer.getId(),
                    (id, known) -> known != null && known.address().equals(address)
                            ? known
                            : new PeerClient(MemberId.of(id), address, sockets));
        }
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        // A candidate has just voted for itself.
        directory.syncVotes();
        return RequestVoteReplyProto.parseFrom(call(Kind.REQUEST_VOTE, request.getServerRequest(), request));
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
        return AppendEntriesReplyProto.parseFrom(call(Kind.APPEND_ENTRIES, request.getServerRequest(), request));
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        return InstallSnapshotReplyProto.parseFrom(call(Kind.INSTALL_SNAPSHOT, request.getServerRequest(), request));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(call(Kind.START_ELECTION, request.getServerRequest(), request));
    }

    private ByteString call(Kind kind, RaftRpcRequestProto header, MessageLite request) throws IOException {
        Duration timeout = CALL_TIMEOUT.plus(settings.electionTimeout());
        PeerMessage answer = client(RaftPeerId.valueOf(header.getReplyId()))
                .call(new PeerMessage(kind, request.toByteString()), timeout);
        if (answer.kind() != Kind.ANSWER) {
            throw new IOException(answer.text());
        }
        return answer.body();
    }

    @Override
    public void handleException(RaftPeerId member, Exception failure, boolean reconnect) {
        // A link that fails has closed itself.
    }

    @Override
    public LogAppender newLogAppender(RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
        return new FollowerFeed(server, leader, follower);
    }

    @Override
    public RaftServerRpc newRaftServerRpc(RaftServer server) {
        return this;
    }

    @Override
    public RpcType getRpcType() {
        return new RaftTransportType();
    }

    @Override
    public InetSocketAddress getInetSocketAddress() {
        return settings.peerListen();
    }

    @Override
    public void start() {
        // The peer port opens before Ratis does, as founding and joining need it.
    }

    @Override
    public void close() {
        enabled = false;
    }
}
