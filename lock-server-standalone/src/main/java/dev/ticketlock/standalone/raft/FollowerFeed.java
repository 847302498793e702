package dev.ticketlock.standalone.raft;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotResult;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppenderBase;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.util.LifeCycle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * The leader's thread for one follower: it sends entries, heartbeats and snapshots, one call at a time. Ratis's own
 * loop can miss a wake-up, wakes for every commit, and stalls a leader that steps down for 5 s.
 */
final class FollowerFeed extends LogAppenderBase {
    private static final Logger log = LoggerFactory.getLogger(FollowerFeed.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(50);

    private final Semaphore wakeUps = new Semaphore(0);

    FollowerFeed(RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
        super(server, leader, follower);
    }

    @Override
    public void run() throws InterruptedException {
        boolean failing = false;
        while (isRunning()) {
            wakeUps.drainPermits();
            try {
                if (failing) {
                    // Nothing is read from disk for a follower that is down.
                    append(false);
                    failing = false;
                } else if (shouldSendAppendEntries()) {
                    sendNext();
                } else {
                    wakeUps.tryAcquire(getHeartbeatWaitTimeMs(), TimeUnit.MILLISECONDS);
                }
            } catch (IOException | RuntimeException e) {
                boolean expected = e instanceof IOException || !isRunning();
                log.atLevel(expected ? Level.DEBUG : Level.WARN).log("Replication to {} failed", getFollowerId(), e);
                failing = true;
                Thread.sleep(PAUSE_AFTER_FAILURE.toMillis());
            }
        }
    }

    private void sendNext() throws IOException {
        SnapshotInfo snapshot = shouldInstallSnapshot();
        if (snapshot == null) {
            append(true);
        } else {
            install(snapshot);
        }
    }

    private void append(boolean withEntries) throws IOException {
        FollowerInfo follower = getFollower();
        long next = follower.getNextIndex();
        TermIndex previous = getPrevious(next);
        boolean canBeChecked = previous != null || next == RaftLog.LEAST_VALID_LOG_INDEX;
        List<LogEntryProto> entries = withEntries && canBeChecked ? entriesFrom(next) : List.of();
        resetHeartbeatTrigger();
        follower.updateLastRpcSendTime(entries.isEmpty());
        // Making the request fails if the term has changed, so it never holds a later leader's entries.
        AppendEntriesReplyProto reply = getServerRpc()
                .appendEntries(getLeaderState().newAppendEntriesRequestProto(follower, entries, previous, getCallId()));
        follower.updateLastRpcResponseTime();
        switch (reply.getResult()) {
            case SUCCESS -> {
                follower.updateCommitIndex(reply.getFollowerCommit());
                if (!entries.isEmpty()) {
                    follower.updateMatchIndex(next + entries.size() - 1);
                    follower.increaseNextIndex(next + entries.size());
                    getLeaderState().onFollowerSuccessAppendEntries(follower);
                }
            }
            case INCONSISTENCY ->
                follower.setNextIndex(getNextIndexForInconsistency(
                        entries.isEmpty() ? RaftLog.INVALID_LOG_INDEX : next, reply.getNextIndex()));
            default -> throw refused(reply.getTerm());
        }
    }

    private List<LogEntryProto> entriesFrom(long first) throws IOException {
        List<LogEntryProto> entries = new ArrayList<>();
        long end = getRaftLog().getNextIndex();
        int bytes = 0;
        for (long index = first; index < end && bytes < RaftTuning.MAX_TRANSFER_BYTES; index++) {
            LogEntryProto entry = getRaftLog().get(index);
            if (entry == null) {
                throw new IOException("Entry " + index + " has just been purged");
            }
            entries.add(entry);
            bytes += entry.getSerializedSize();
        }
        return entries;
    }

    private void install(SnapshotInfo snapshot) throws IOException {
        FollowerInfo follower = getFollower();
        for (InstallSnapshotRequestProto chunk :
                newInstallSnapshotRequests(UUID.randomUUID().toString(), snapshot)) {
            if (!isRunning()) {
                // A chunk names the server's present term, which may no longer be the one that it led.
                return;
            }
            follower.updateLastRpcSendTime(false);
            InstallSnapshotReplyProto reply = getServerRpc().installSnapshot(chunk);
            follower.updateLastRpcResponseTime();
            if (reply.getResult() != InstallSnapshotResult.SUCCESS
                    && reply.getResult() != InstallSnapshotResult.ALREADY_INSTALLED) {
                throw refused(reply.getTerm());
            }
        }
        follower.setSnapshotIndex(snapshot.getIndex());
        follower.setAttemptedToInstallSnapshot();
        log.info("Sent {} the snapshot at entry {}", ClusterView.nameOf(follower.getId()), snapshot.getIndex());
    }

    private IOException refused(long followerTerm) {
        onFollowerTerm(followerTerm);
        return new IOException("The follower, in term " + followerTerm + ", refused");
    }

    @Override
    public void notifyLogAppender() {
        if (wakeUps.availablePermits() == 0 && shouldSendAppendEntries()) {
            wakeUps.release();
        }
    }

    /** A leader that steps down waits for this while it holds a lock that the thread may need in order to end. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // That is the future which must not be waited for.
    public CompletableFuture<LifeCycle.State> stopAsync() {
        super.stopAsync();
        return CompletableFuture.completedFuture(LifeCycle.State.CLOSING);
    }

    @Override
    public long getCallId() {
        return CallId.getAndIncrement();
    }

    @Override
    public Comparator<Long> getCallIdComparator() {
        return CallId.getComparator();
    }
}
