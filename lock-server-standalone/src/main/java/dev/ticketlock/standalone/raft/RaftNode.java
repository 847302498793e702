package dev.ticketlock.standalone.raft;

import dev.ticketlock.server.log.Role;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.raft.MemberFile.Stored;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.SnapshotManagementRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/** The requests that this process makes of its running Ratis server. Thread-safe. */
final class RaftNode implements RaftCommandLog.Consensus, AutoCloseable {
    private static final Duration SNAPSHOT_TIMEOUT = Duration.ofMinutes(1);

    private final RaftServer.Division division;
    private final RaftServer server;
    private final RaftGroupId group;
    private final Map<MemberId, Greeting> callers = new ConcurrentHashMap<>();

    // Ratis acknowledges a pair of these that it has seen before, without applying the entry.
    private final ClientId client = ClientId.randomId();
    private final AtomicLong calls = new AtomicLong();

    RaftNode(RaftServer.Division division) {
        this.division = division;
        this.server = division.getRaftServer();
        this.group = division.getMemberId().getGroupId();
    }

    /** A leader calls each follower, whose redirects then need no entry to commit first. */
    void heardFrom(Greeting member) {
        callers.put(member.id(), member);
    }

    @Override
    public Role redirect() {
        RaftPeerId leader = division.getInfo().getLeaderId();
        Greeting greeting = leader == null ? null : callers.get(MemberId.of(leader));
        return greeting == null
                ? Role.NO_LEADER
                : Role.following(greeting.clientAddress().toString(), greeting.slot());
    }

    @Override
    public OptionalLong ledTerm() {
        DivisionInfo info = division.getInfo();
        long term = info.getCurrentTerm();
        boolean leads = info.isLeader()
                && info.isLeaderReady()
                && division.getStateMachine().getLastAppliedTermIndex().getTerm() == term
                && info.getCurrentTerm() == term;
        return leads ? OptionalLong.of(term) : OptionalLong.empty();
    }

    @Override
    public CompletableFuture<?> propose(byte[] entry) throws IOException {
        RaftClientRequest request = RaftClientRequest.newBuilder()
                .setClientId(client)
                .setServerId(server.getId())
                .setGroupId(group)
                .setCallId(calls.incrementAndGet())
                .setMessage(Message.valueOf(UnsafeByteOperations.unsafeWrap(entry)))
                .setType(RaftClientRequest.writeRequestType())
                .build();
        // The server's own method would only pass this to the division on another thread, and wait for it.
        return succeeded(((RaftClientAsynchronousProtocol) division).submitClientRequestAsync(request));
    }

    CompletableFuture<?> takeSnapshot() {
        return server.snapshotManagementAsync(SnapshotManagementRequest.newCreate(
                client, server.getId(), group, calls.incrementAndGet(), SNAPSHOT_TIMEOUT.toMillis(), 1));
    }

    CompletableFuture<?> changeMembers(List<RaftPeer> from, List<RaftPeer> to) throws IOException {
        SetConfigurationRequest.Arguments change = SetConfigurationRequest.Arguments.newBuilder()
                .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                .setServersInCurrentConf(from)
                .setServersInNewConf(to)
                .build();
        return succeeded(server.setConfigurationAsync(
                new SetConfigurationRequest(client, server.getId(), group, calls.incrementAndGet(), change)));
    }

    CompletableFuture<?> transferLeadership(RaftPeerId successor, Duration timeout) throws IOException {
        return succeeded(server.transferLeadershipAsync(new TransferLeadershipRequest(
                client, server.getId(), group, calls.incrementAndGet(), successor, timeout.toMillis())));
    }

    Stored stored() {
        RaftLog log = division.getRaftLog();
        long applied = division.getInfo().getLastAppliedIndex();
        try {
            return new Stored(log.loadMetadata().getTerm(), Math.min(applied, log.getFlushIndex()));
        } catch (IOException e) {
            throw OperatorException.of("Cannot read the Raft term", e);
        }
    }

    boolean isRunning() {
        return division.getInfo().isAlive();
    }

    private static CompletableFuture<?> succeeded(CompletableFuture<RaftClientReply> future) {
        return future.thenAccept(reply -> {
            if (!reply.isSuccess()) {
                throw new CompletionException(reply.getException());
            }
        });
    }

    @Override
    public void close() {
        try {
            server.close();
        } catch (IOException e) {
            throw OperatorException.of("Cannot stop Raft", e);
        }
    }
}
