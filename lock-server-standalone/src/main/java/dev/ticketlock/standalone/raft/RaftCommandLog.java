package dev.ticketlock.standalone.raft;

import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.log.DirectLog;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.server.table.TableLimits;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The front's log on a cluster member. It serves during each {@link Reign}, and redirects between them. */
final class RaftCommandLog implements CommandLog {
    /** What the log needs of Raft. */
    interface Consensus extends Reign.Proposer {
        /** The term that this node leads, once it has applied every entry of earlier ones. */
        OptionalLong ledTerm();

        /** Where clients should go while this node does not serve. */
        Role redirect();
    }

    private record Front(Listener listener, Executor loop, TableLimits limits) {}

    private static final Logger log = LoggerFactory.getLogger(RaftCommandLog.class);
    private static final Duration DRAIN_TIMEOUT = Duration.ofMillis(1500);

    private final Replica replica;
    private final long tokenFloor;
    private final LongSupplier nanoTime;
    private final Executor inspector;
    private final Runnable requestReview;

    private volatile @Nullable Front front;
    private volatile @Nullable LeaseClock clock;
    private volatile Role role = Role.NO_LEADER;

    // Guarded by this.
    private @Nullable Reign reign;
    private int suspensions;

    // The loop's own. It changes together with the front's role, so no command crosses from one reign to the next.
    private @Nullable Reign admitting;

    /** @param requestReview has {@link #review} called soon, on another thread */
    RaftCommandLog(
            Replica replica, long tokenFloor, LongSupplier nanoTime, Executor inspector, Runnable requestReview) {
        this.replica = replica;
        this.tokenFloor = tokenFloor;
        this.nanoTime = nanoTime;
        this.inspector = inspector;
        this.requestReview = requestReview;
    }

    @Override
    public void start(Listener listener, ScheduledExecutorService loop, TableLimits limits) {
        front = new Front(listener, loop, limits);
        requestReview.run();
    }

    @Override
    public void append(List<Command> commands) {
        if (admitting != null) {
            admitting.append(commands);
        }
    }

    @Override
    public <T> CompletableFuture<T> inspect(Function<LockTable, T> reader) {
        return CompletableFuture.supplyAsync(() -> replica.inspect(reader), inspector);
    }

    /** The only source of replies. Requests of a term that this process did not lead came from another's clients. */
    void committed(long term, List<Reply> replies) {
        LeaseClock led = clock;
        if (led != null && led.term() == term && !replies.isEmpty()) {
            onLoop(listener -> listener.deliver(replies));
        }
    }

    Role role() {
        return role;
    }

    /** Brings the front's role in line with Raft's. */
    synchronized void review(Consensus consensus) {
        Front attached = front;
        if (attached == null) {
            return;
        }
        OptionalLong led = consensus.ledTerm();
        if (role.serving()) {
            if (reign != null && !reign.isOver() && led.equals(OptionalLong.of(reign.term()))) {
                return;
            }
            stopServing();
        }
        if (led.isPresent() && suspensions == 0 && (reign == null || !reign.isProposing())) {
            beginReign(led.getAsLong(), consensus, attached.limits());
        } else {
            announce(consensus.redirect(), null);
        }
    }

    private void beginReign(long term, Consensus consensus, TableLimits limits) {
        Replica.Progress table = replica.progress();
        LeaseClock termClock = clock;
        if (termClock == null || termClock.term() != term) {
            termClock = new LeaseClock(term, table.clockNanos(), nanoTime);
            clock = termClock;
        }
        long start = table.lastToken() == 0 ? DirectLog.tokenFloorFromWallClock() : 0;
        reign = new Reign(termClock, () -> replica.progress().nextDeadlineNanos(), consensus, requestReview);
        reign.begin(List.of(
                new Command.DropWaiters(),
                new Command.Configure(limits),
                new Command.RaiseTokens(Math.max(start, tokenFloor))));
        log.info("Leading in term {}", term);
        announce(Role.SERVING, reign);
    }

    private synchronized void stopServing() {
        if (reign != null && role.serving()) {
            reign.end();
            log.info("No longer serving in term {}: closing the clients' connections", reign.term());
            announce(Role.NO_LEADER, null);
        }
    }

    /** Answers what has been admitted, closes the clients' connections, and serves no more until {@link #resume}. */
    void suspend() {
        Reign ending;
        synchronized (this) {
            suspensions++;
            ending = reign;
        }
        try {
            if (ending != null) {
                ending.drain(DRAIN_TIMEOUT);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            stopServing();
        }
    }

    synchronized void resume() {
        suspensions--;
        requestReview.run();
    }

    private void announce(Role next, @Nullable Reign serving) {
        if (next.equals(role)) {
            return;
        }
        role = next;
        if (!next.leaderAddress().isEmpty()) {
            log.info("Following the leader at {}", next.leaderAddress());
        }
        onLoop(listener -> {
            admitting = serving;
            listener.roleChanged(next);
        });
    }

    private void onLoop(Consumer<Listener> task) {
        Front attached = front;
        if (attached != null) {
            try {
                attached.loop().execute(() -> task.accept(attached.listener()));
            } catch (RejectedExecutionException e) {
                log.debug("The front has closed", e);
            }
        }
    }

    @Override
    public void close() {
        suspend();
        front = null;
    }
}
