package dev.ticketlock.standalone.raft;

import dev.ticketlock.server.table.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.LifeCycle;

/** Where Ratis hands over committed entries and asks for snapshots. */
final class TableStateMachine extends BaseStateMachine {
    /** Called on Ratis's threads, some of which hold its locks: none of these may block. */
    interface Observer {
        /** The replies to a committed entry of that term, in log order. */
        void committed(long term, List<Reply> replies);

        void leadershipChanged();

        /** This member cannot go on. */
        void failed(String reason);
    }

    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();
    private final AtomicLong bytesSinceSnapshot = new AtomicLong();
    private final Replica replica;
    private final Observer observer;
    private final AtomicLong snapshotsInstalled = new AtomicLong();
    private volatile long snapshotBytes;

    TableStateMachine(Replica replica, Observer observer) {
        this.replica = replica;
        this.observer = observer;
    }

    /** Ratis could only count entries. A large table waits for as much log as it is long, which bounds the cost. */
    boolean isSnapshotDue(long thresholdBytes) {
        return bytesSinceSnapshot.get() >= Math.max(thresholdBytes, snapshotBytes);
    }

    long snapshotIndex() {
        SingleFileSnapshotInfo latest = storage.getLatestSnapshot();
        return latest == null ? RaftLog.INVALID_LOG_INDEX : latest.getIndex();
    }

    /** How often this process was so far behind that the leader sent it a snapshot. */
    long snapshotsInstalled() {
        return snapshotsInstalled.get();
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return storage;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage raftStorage) throws IOException {
        super.initialize(server, group, raftStorage);
        storage.init(raftStorage);
        loadLatestSnapshot();
    }

    /** Ratis is about to replace the snapshots with the leader's. */
    @Override
    public synchronized void pause() {
        if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
            getLifeCycle().transition(LifeCycle.State.PAUSED);
        }
    }

    @Override
    public void reinitialize() throws IOException {
        loadLatestSnapshot();
        snapshotsInstalled.incrementAndGet();
    }

    private synchronized void loadLatestSnapshot() throws IOException {
        getLifeCycle().transition(LifeCycle.State.STARTING);
        SingleFileSnapshotInfo latest = storage.loadLatestSnapshot();
        if (latest != null) {
            SnapshotFile.read(latest, replica);
            setLastAppliedTermIndex(latest.getTermIndex());
            countFrom(latest);
        }
        getLifeCycle().transition(LifeCycle.State.RUNNING);
    }

    @Override
    public synchronized long takeSnapshot() {
        if (getLifeCycleState() != LifeCycle.State.RUNNING) {
            return RaftLog.INVALID_LOG_INDEX;
        }
        TermIndex position = getLastAppliedTermIndex();
        try {
            SingleFileSnapshotInfo written = SnapshotFile.write(
                    replica, position, storage.getSnapshotFile(position.getTerm(), position.getIndex()));
            storage.updateLatestSnapshot(written);
            countFrom(written);
            return position.getIndex();
        } catch (IOException e) {
            throw fail("Cannot write a snapshot", e);
        }
    }

    private void countFrom(SingleFileSnapshotInfo snapshot) {
        snapshotBytes = snapshot.getFile().getFileSize();
        bytesSinceSnapshot.set(0);
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto logged = transaction.getLogEntry();
        try {
            Entry entry =
                    Entry.unpack(logged.getStateMachineLogEntry().getLogData().toByteArray());
            observer.committed(logged.getTerm(), replica.apply(entry, logged.getTerm(), logged.getIndex()));
        } catch (IOException e) {
            throw fail("Cannot apply entry " + logged.getIndex() + " of the Raft log", e);
        }
        bytesSinceSnapshot.addAndGet(logged.getSerializedSize());
        updateLastAppliedTermIndex(logged.getTerm(), logged.getIndex());
        return CompletableFuture.completedFuture(Message.EMPTY);
    }

    private UncheckedIOException fail(String what, IOException cause) {
        observer.failed(what + ": " + cause.getMessage());
        return new UncheckedIOException(cause);
    }

    @Override
    public void notifyTermIndexUpdated(long term, long index) {
        replica.skip(index);
        super.notifyTermIndexUpdated(term, index);
        // A leader may begin once it has applied the entry with which Ratis opens its term.
        observer.leadershipChanged();
    }

    @Override
    public void notifyLeaderChanged(RaftGroupMemberId member, RaftPeerId leader) {
        observer.leadershipChanged();
    }

    @Override
    public void notifyNotLeader(Collection<TransactionContext> unanswered) {
        observer.leadershipChanged();
    }

    @Override
    public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
        observer.failed("Cannot write the Raft log: " + cause.getMessage());
    }
}
