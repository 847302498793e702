package dev.ticketlock.standalone.raft;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor.DiscardPolicy;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A member's background work. Leadership has a thread of its own, which never waits for the disk or the table. */
final class Upkeep implements AutoCloseable {
    /** Ratis announces most changes, but not that a follower has lost its leader, or that it has stopped. */
    private static final Duration REVIEW_PERIOD = Duration.ofMillis(50);

    private static final Duration RECORD_PERIOD = Duration.ofSeconds(1);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(2);

    private final ScheduledThreadPoolExecutor leadership = executor("leadership");
    private final ScheduledThreadPoolExecutor slowWork = executor("upkeep");
    private final ScheduledThreadPoolExecutor links = executor("peer-links");
    private final Consumer<String> fatal;
    private volatile Runnable review = () -> {};
    private CompletableFuture<?> snapshot = CompletableFuture.completedFuture(null);

    Upkeep(Consumer<String> fatal) {
        this.fatal = fatal;
    }

    void start(RaftMember raft, RaftCommandLog commandLog, MemberDirectory directory, long snapshotBytes) {
        RaftNode node = raft.node();
        review = guarded(() -> {
            commandLog.review(node);
            if (!node.isRunning()) {
                leadership.shutdown();
                fatal.accept("Raft has stopped: this node was removed from the cluster, or hit the error logged above");
            }
        });
        repeat(leadership, REVIEW_PERIOD, review);
        repeat(
                links,
                PeerClient.WARM_PERIOD,
                guarded(() -> raft.transport().keepWarm(raft.view().members())));
        repeat(slowWork, RECORD_PERIOD, guarded(() -> directory.record(node.stored())));
        repeat(slowWork, REVIEW_PERIOD, guarded(() -> {
            if (snapshot.isDone() && raft.machine().isSnapshotDue(snapshotBytes)) {
                snapshot = node.takeSnapshot();
            }
        }));
    }

    void reviewSoon() {
        leadership.execute(review);
    }

    Executor slowWork() {
        return slowWork;
    }

    private Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                fatal.accept("This member cannot go on: " + e);
            }
        };
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The tasks are guarded, and end with their executor.
    private static void repeat(ScheduledThreadPoolExecutor executor, Duration period, Runnable task) {
        executor.scheduleWithFixedDelay(task, 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static ScheduledThreadPoolExecutor executor(String job) {
        return new ScheduledThreadPoolExecutor(1, Threads.named(job), new DiscardPolicy());
    }

    @Override
    public void close() {
        leadership.shutdown();
        links.shutdownNow();
        slowWork.shutdown();
        try {
            slowWork.awaitTermination(STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
