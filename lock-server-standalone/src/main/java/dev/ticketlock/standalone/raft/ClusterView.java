package dev.ticketlock.standalone.raft;

import dev.ticketlock.standalone.node.Readiness;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.ratis.proto.RaftProtos.CommitInfoProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;

/** The cluster as this member sees it. No method blocks. */
final class ClusterView {
    private static final long MAX_READY_LAG_ENTRIES = 1000;

    private final RaftServer.Division division;
    private final TableStateMachine machine;
    private final RaftTransport transport;

    ClusterView(RaftServer.Division division, TableStateMachine machine, RaftTransport transport) {
        this.division = division;
        this.machine = machine;
        this.transport = transport;
    }

    static String nameOf(RaftPeerId id) {
        return MemberId.of(id).name();
    }

    RaftPeerId self() {
        return division.getId();
    }

    Optional<RaftPeerId> leader() {
        return Optional.ofNullable(division.getInfo().getLeaderId());
    }

    long term() {
        return division.getInfo().getCurrentTerm();
    }

    List<RaftPeer> members() {
        return division.getRaftConf().getCurrentPeers().stream()
                .sorted(Comparator.comparing(peer -> nameOf(peer.getId())))
                .toList();
    }

    Optional<RaftPeer> member(String name) {
        return members().stream()
                .filter(peer -> nameOf(peer.getId()).equals(name))
                .findAny();
    }

    /** The followers that have answered this leader lately, the furthest ahead first. */
    List<RaftPeerId> recentFollowers() {
        Map<RaftPeerId, Long> commits = commitIndexes();
        return division.getInfo().getRoleInfoProto().getLeaderInfo().getFollowerInfoList().stream()
                .filter(follower -> follower.getLastRpcElapsedTimeMs()
                        < division.properties().maxRpcTimeoutMs())
                .map(follower -> RaftPeerId.valueOf(follower.getId().getId()))
                .filter(id -> division.getRaftConf().getPeer(id) != null)
                .sorted(Comparator.comparing(id -> -commits.getOrDefault(id, -1L)))
                .toList();
    }

    /** The entries that are known to be committed and are not yet applied here. */
    long lag() {
        return Math.max(0, highest(commitIndexes()) - appliedIndex());
    }

    /** For a member that does not serve. */
    Readiness readinessAsFollower() {
        if (!isMember()) {
            return Readiness.notReady("not a member: waiting for `member add`");
        }
        Optional<RaftPeerId> leader = leader().filter(id -> !id.equals(self()));
        if (leader.isEmpty()) {
            return Readiness.notReady("no leader is known");
        }
        return machine.getLastAppliedTermIndex().getTerm() < term() || lag() > MAX_READY_LAG_ENTRIES
                ? Readiness.notReady("catching up with the leader")
                : Readiness.ready("following " + nameOf(leader.get()));
    }

    void describe(Map<String, Object> status) {
        String role = division.getInfo().getCurrentRole().name().toLowerCase(Locale.ROOT);
        status.put("role", isMember() ? role : "joining");
        status.put("leader", leader().map(ClusterView::nameOf).orElse(""));
        status.put("term", term());
        status.put("appliedIndex", appliedIndex());
        status.put("snapshotIndex", machine.snapshotIndex());
        status.put("snapshotsInstalled", machine.snapshotsInstalled());
        status.put("lag", lag());
        Map<RaftPeerId, Long> commits = commitIndexes();
        status.put(
                "members",
                members().stream().map(peer -> describe(peer, commits)).toList());
    }

    private Map<String, Object> describe(RaftPeer peer, Map<RaftPeerId, Long> commits) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("id", nameOf(peer.getId()));
        row.put("address", transport.addressOf(peer).toString());
        row.put("lag", highest(commits) - commits.getOrDefault(peer.getId(), -1L));
        return row;
    }

    private boolean isMember() {
        return division.getRaftConf().getPeer(self()) != null;
    }

    private long appliedIndex() {
        return machine.getLastAppliedTermIndex().getIndex();
    }

    private Map<RaftPeerId, Long> commitIndexes() {
        Map<RaftPeerId, Long> commits = new HashMap<>();
        for (CommitInfoProto info : division.getCommitInfos()) {
            commits.put(RaftPeerId.valueOf(info.getServer().getId()), info.getCommitIndex());
        }
        return commits;
    }

    private static long highest(Map<RaftPeerId, Long> commits) {
        return commits.values().stream().max(Long::compare).orElse(-1L);
    }
}
