package dev.ticketlock.client;

import static dev.ticketlock.client.Durations.MILLISECOND;
import static dev.ticketlock.client.Durations.SECOND;

import dev.ticketlock.protocol.Yielder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which thread does the session's work.
 *
 * <p>Calls enter through a lock-free inbox. At most one thread, the poller, waits on the sockets. A blocking caller
 * takes that role if it is free, so a lone caller writes and reads with no hand-off. Among a few blocked callers it goes
 * to the {@link #heir}. Otherwise the role is the background thread's, which steps back when it has served a lone
 * caller, and returns when it is summoned or after {@link #STANDBY}.
 *
 * <p>No call is overlooked, because both sides write before they read: a caller fills the inbox and then looks for a
 * poller, and a poller announces that it will sleep or leave and then looks at the inbox.
 */
final class Driver {
    private static final Logger log = LoggerFactory.getLogger(LockClient.class);

    private static final long STANDBY = 20 * MILLISECOND;

    /** When one read settles more calls, their callers leave the next write to the poller, which batches them. */
    private static final int CROWD = 3;

    private static final int YIELDS_BEFORE_PARKING = 16;

    /** Keeps a flood of calls from holding up replies and timers. */
    private static final int MAX_CALLS_PER_TURN = 4096;

    private final Session session;
    private final Selector selector;
    private final Completions completions;
    private final CallbackRunner callbacks;
    private final Tuning tuning;
    private final Thread background;
    private final Queue<Call> inbox = new ConcurrentLinkedQueue<>();
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicBoolean polling = new AtomicBoolean();
    private final AtomicBoolean sleeping = new AtomicBoolean();

    @SuppressWarnings("ThreadPriorityCheck")
    private final Yielder yielder = new Yielder(Tuning.STANDARD.clock(), Thread::yield);

    // Copies of the session's state, for threads that do not hold the lock.
    private volatile boolean busy;
    private volatile boolean finished;
    private volatile long alarmAt;

    /** The blocked caller that is likely to be answered next, and so saves a wake-up if it polls. */
    private volatile @Nullable Call heir;

    private volatile boolean crowded;

    Driver(Session session, Selector selector, Completions completions, Tuning tuning, Threads threads) {
        this.session = session;
        this.selector = selector;
        this.completions = completions;
        this.callbacks = completions.callbacks;
        this.tuning = tuning;
        this.background = threads.newThread("io", this::runInBackground);
    }

    void start() {
        callbacks.afterEachBatch(this::sendForCallbacks);
        background.start();
    }

    /** Returns when the call is settled or the thread is interrupted. */
    void submitAndWait(Call call) {
        inbox.add(call);
        Thread self = Thread.currentThread();
        // A selector blocks inside a monitor, which would pin a virtual thread to its carrier.
        boolean virtual = Threads.isVirtual(self);
        if (!virtual && heir == null && takeRole()) {
            poll(call);
            return;
        }
        if (crowded || !trySend()) {
            rousePoller();
        }
        for (int yields = virtual || joinsQueue(call) ? 0 : YIELDS_BEFORE_PARKING;
                !call.isSettled() && !self.isInterrupted();
                yields--) {
            if (call.inherited && takeRole()) {
                poll(call);
                return;
            }
            if (yields <= 0 || !yielder.giveWay()) {
                call.park();
            }
        }
        if (call.inherited && !polling.get()) {
            summonPoller();
        }
    }

    /** Whether an earlier acquire of the same keys still waits, so that this one cannot be answered soon. */
    private boolean joinsQueue(Call call) {
        Call ahead = heir;
        return call instanceof Acquire
                && ahead != null
                && !ahead.equals(call)
                && ahead.request.wireKeys().equals(call.request.wireKeys());
    }

    private boolean takeRole() {
        return !polling.get() && polling.compareAndSet(false, true);
    }

    /** An heir that is answered meanwhile may leave without seeing the summons; one that sees it passes it on. */
    private void summonPoller() {
        Call next = heir;
        if (next != null) {
            next.inherited = true;
            LockSupport.unpark(next.waiter);
        }
        if (next == null || next.isSettled()) {
            LockSupport.unpark(background);
        }
    }

    /** For a call whose result goes to a future. */
    void submit(Call call) {
        inbox.add(call);
        if (!isBatchedForCallbacks()) {
            rousePoller();
        }
    }

    /** For a call that should leave at once, but whose answer can wait for the next poller. */
    void submitAndForget(Call call) {
        inbox.add(call);
        if (!isBatchedForCallbacks() && ((crowded && polling.get()) || !trySend())) {
            rousePoller();
        }
    }

    /** Has the poller take a turn, for news that is not in the inbox. */
    void alert() {
        selector.wakeup();
        LockSupport.unpark(background);
    }

    void close() {
        Call waiters;
        lock.lock();
        try {
            for (int queued = inbox.size(); queued > 0; queued -= MAX_CALLS_PER_TURN) {
                acceptCalls();
            }
            session.beginClosing();
            waiters = publish();
        } finally {
            lock.unlock();
        }
        notifyCallers(waiters);
        alert();
        Threads.join(background, Release.TIME_ALLOWED + 2 * SECOND);
    }

    /** The lead sends after its batch. Should it block before that, the poller does at the next tick. */
    private boolean isBatchedForCallbacks() {
        return callbacks.isLead(Thread.currentThread()) && !finished;
    }

    private void sendForCallbacks() {
        if (!inbox.isEmpty() && !trySend()) {
            rousePoller();
        }
    }

    private void rousePoller() {
        if (finished) {
            lock.lock();
            sendAndUnlock();
        } else if (!polling.get()) {
            summonPoller();
        } else if (sleeping.get() && sleeping.compareAndSet(true, false)) {
            selector.wakeup();
        }
    }

    private boolean trySend() {
        if (!lock.tryLock()) {
            return false;
        }
        sendAndUnlock();
        return true;
    }

    /** Writes on behalf of the poller, which sleeps on unless this has changed what it waits for. */
    private void sendAndUnlock() {
        boolean awaited;
        boolean news;
        Call waiters;
        try {
            awaited = acceptCalls();
            session.send();
            news = completions.count() > 0 || session.alarmAt() < alarmAt || session.isStuck();
            waiters = publish();
        } finally {
            lock.unlock();
        }
        notifyCallers(waiters);
        if (news) {
            alert();
        } else if (awaited && !polling.get()) {
            summonPoller();
        }
    }

    /** Says whether somebody waits for an answer to one of them. */
    private boolean acceptCalls() {
        boolean awaited = false;
        for (int i = 0; i < MAX_CALLS_PER_TURN || finished; i++) {
            Call call = inbox.poll();
            if (call == null) {
                return awaited;
            }
            awaited |= call.waiter != null || call.hasCallbacks();
            session.accept(call);
        }
        selector.wakeup();
        return true;
    }

    /** Publishes the session's state, and returns the callers to wake. */
    private @Nullable Call publish() {
        busy = session.isBusy();
        alarmAt = session.alarmAt();
        Call oldest = crowded ? null : session.oldestSent();
        heir = oldest != null && oldest.waiter != null && !Threads.isVirtual(oldest.waiter) ? oldest : null;
        return completions.takeWaiters();
    }

    private void notifyCallers(@Nullable Call waiters) {
        callbacks.dispatch();
        Completions.wake(waiters);
    }

    /**
     * Holds the poller's role, which the thread has just taken, and gives it up.
     *
     * @param own the call that the thread waits for, or null for the background thread
     */
    private void poll(@Nullable Call own) {
        Call waiters = null;
        try {
            waiters = takeTurn(own == null);
            while (!mayLeave(own, waiters)) {
                notifyCallers(waiters);
                waiters = null;
                waiters = takeTurn(awaitInput());
            }
        } finally {
            // Before waking anyone, so that a lone caller finds the role free for its next call.
            polling.set(false);
            if (busy || !inbox.isEmpty() || callbacks.isActive()) {
                summonPoller();
            }
            notifyCallers(waiters);
        }
    }

    private boolean mayLeave(@Nullable Call own, @Nullable Call waiters) {
        if (own != null) {
            return own.isSettled() || Thread.currentThread().isInterrupted();
        }
        Thread.interrupted();
        boolean servedLoneCaller = waiters != null
                && waiters.nextToWake == null
                && waiters.waiter != null
                && !Threads.isVirtual(waiters.waiter);
        return finished || (servedLoneCaller && (!busy || heir != null) && !callbacks.isActive());
    }

    private @Nullable Call takeTurn(boolean readable) {
        int helpers;
        Call waiters;
        lock.lock();
        try {
            if (readable && session.receive() && completions.count() > 0) {
                crowded = completions.count() > CROWD;
                yielder.answered();
            }
            acceptCalls();
            long now = tuning.now();
            session.keepTime(now);
            if (session.isFinished()) {
                finished = true;
                acceptCalls();
            }
            session.send();
            helpers = callbacks.supervise(now);
            waiters = publish();
        } finally {
            lock.unlock();
        }
        callbacks.reinforce(helpers);
        return waiters;
    }

    /** Sleeps until there is something to do, and says whether that may be to read. */
    private boolean awaitInput() {
        if (busy && yielder.giveWayForAnswer()) {
            return true;
        }
        if (crowded) {
            // The callers that were just woken are about to fill the inbox.
            yielder.giveWay();
        }
        long nanos = Math.min(alarmAt - tuning.now(), callbacks.isActive() ? CallbackRunner.TICK : SECOND);
        sleeping.set(true);
        try {
            return nanos <= 0 || !inbox.isEmpty() || selector.select(ready -> {}, (nanos - 1) / MILLISECOND + 1) > 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            sleeping.set(false);
        }
    }

    private void runInBackground() {
        while (!finished) {
            try {
                if (takeRole()) {
                    poll(null);
                }
            } catch (RuntimeException | Error e) {
                log.error("The lock client's I/O thread failed, and carries on", e);
            }
            standBy(finished ? 0 : STANDBY);
        }
        // Keep the role for good, so that nobody waits on the closed selector.
        while (!polling.compareAndSet(false, true)) {
            selector.wakeup();
            standBy(MILLISECOND);
        }
        try (selector) {
            // What is left to complete may be queued behind a callback that blocks.
            do {
                notifyCallers(takeTurn(false));
                standBy(callbacks.hasBacklog() ? CallbackRunner.TICK : 0);
            } while (callbacks.hasBacklog());
        } catch (IOException e) {
            log.debug("Could not close the selector", e);
        } finally {
            callbacks.close();
        }
    }

    private void standBy(long nanos) {
        Thread.interrupted();
        LockSupport.parkNanos(this, nanos);
    }
}
