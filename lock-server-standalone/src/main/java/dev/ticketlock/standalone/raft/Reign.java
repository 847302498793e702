package dev.ticketlock.standalone.raft;

import dev.ticketlock.server.table.Command;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;

/**
 * One unbroken stretch in which this node admits commands. Its thread packs whatever is pending into an entry, stamps
 * it and proposes it. The first proposal that fails ends the reign, as it may or may not commit: so the log holds an
 * unbroken prefix of what a reign was given, and its clients, who are then disconnected, never see a gap.
 */
final class Reign {
    interface Proposer {
        /**
         * May block. The future completes once the entry is applied here. A proposal that Raft turns down without
         * logging it has failed by the time this returns.
         */
        CompletableFuture<?> propose(byte[] entry) throws IOException;
    }

    static final Duration TICK = Duration.ofMillis(250);

    /** While this many are under way, commands gather for the next. */
    static final int MAX_ENTRIES_IN_FLIGHT = 2;

    private final LeaseClock clock;
    private final LongSupplier nextDeadlineNanos;
    private final Proposer proposer;
    private final Runnable onFailure;
    private final Thread thread = Threads.named("proposer").newThread(this::run);

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition work = lock.newCondition();
    private final Condition settled = lock.newCondition();
    private final ArrayDeque<Command> pending = new ArrayDeque<>();
    private int inFlight;
    private boolean draining;
    private volatile boolean over;

    // The proposing thread's own.
    private final ArrayDeque<Command> taken = new ArrayDeque<>();
    private long lastStampNanos;

    /** @param nextDeadlineNanos of the table, or {@link Long#MAX_VALUE} while it has no use for time */
    Reign(LeaseClock clock, LongSupplier nextDeadlineNanos, Proposer proposer, Runnable onFailure) {
        this.clock = clock;
        this.nextDeadlineNanos = nextDeadlineNanos;
        this.proposer = proposer;
        this.onFailure = onFailure;
    }

    void begin(List<Command> opening) {
        append(opening);
        thread.start();
    }

    long term() {
        return clock.term();
    }

    /** Never blocks for long. The front bounds what is pending: it stops reading from clients that are far ahead. */
    void append(List<Command> commands) {
        lock.lock();
        try {
            if (!draining && !over) {
                pending.addAll(commands);
                if (inFlight < MAX_ENTRIES_IN_FLIGHT) {
                    work.signal();
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Takes no more commands, and waits until those that it has are applied, for at most this long. */
    void drain(Duration timeout) throws InterruptedException {
        lock.lock();
        try {
            draining = true;
            work.signal();
            long leftNanos = timeout.toNanos();
            while (!over && leftNanos > 0) {
                leftNanos = settled.awaitNanos(leftNanos);
            }
        } finally {
            lock.unlock();
        }
    }

    void end() {
        lock.lock();
        try {
            over = true;
            pending.clear();
            work.signal();
            settled.signalAll();
        } finally {
            lock.unlock();
        }
    }

    boolean isOver() {
        return over;
    }

    /** Whether it may still add to the log. */
    boolean isProposing() {
        return thread.isAlive();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    private void run() {
        try {
            while (awaitWork()) {
                // Read after the commands have arrived, so that no lease starts before its request.
                lastStampNanos = clock.nowNanos();
                proposer.propose(Entry.pack(clock.term(), lastStampNanos, taken))
                        .whenComplete((applied, failure) -> landed(failure == null));
            }
        } catch (IOException | InterruptedException e) {
            onFailure.run();
        } finally {
            end();
        }
    }

    private boolean awaitWork() throws InterruptedException {
        lock.lock();
        try {
            while (!over) {
                boolean hasCommands = !pending.isEmpty() || !taken.isEmpty();
                if (draining && !hasCommands && inFlight == 0) {
                    return false;
                }
                long waitNanos = hasCommands ? nanosUntilRoom() : nanosUntilTick();
                if (waitNanos <= 0) {
                    taken.addAll(pending);
                    pending.clear();
                    inFlight++;
                    return true;
                }
                work.awaitNanos(waitNanos);
            }
            return false;
        } finally {
            lock.unlock();
        }
    }

    private long nanosUntilRoom() {
        return inFlight < MAX_ENTRIES_IN_FLIGHT ? 0 : Long.MAX_VALUE;
    }

    /** Ticks end leases and waits on time, and bound what an election adds to a lease. */
    private long nanosUntilTick() {
        long deadline = nextDeadlineNanos.getAsLong();
        if (inFlight > 0 || deadline == Long.MAX_VALUE) {
            return Long.MAX_VALUE;
        }
        return Math.min(deadline, lastStampNanos + TICK.toNanos()) - clock.nowNanos();
    }

    private void landed(boolean applied) {
        if (!applied) {
            end();
            onFailure.run();
            return;
        }
        lock.lock();
        try {
            inFlight--;
            work.signal();
        } finally {
            lock.unlock();
        }
    }
}
