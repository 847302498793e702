package dev.ticketlock.client;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Completes futures, and so runs the users' callbacks, away from the connection.
 *
 * <p>One thread, the lead, works through the queue: quick callbacks then cost one hand-off for a whole batch. When it
 * falls behind, a new lead and helpers are started, so that a callback may block, even on a future that is queued
 * behind it. The threads are bounded by the callbacks that block at one time.
 */
final class CallbackRunner {
    /** How often {@link #supervise} wants to be called while {@link #isActive}. */
    static final long TICK = 4 * Durations.MILLISECOND;

    /** A thread that runs fewer callbacks in a tick is waiting for something, or doing real work. */
    private static final int QUICK_CALLBACKS_PER_TICK = 20;

    /** Threads beyond this are added only while all are blocked. */
    private static final int MAX_THREADS_FOR_SLOW_CALLBACKS = 64;

    /** Lets the server work on one part of a batch while the callbacks of the next run. */
    private static final int CALLBACKS_PER_WRITE = 256;

    private static final int IDLE_SECONDS = 10;
    private static final Object STARTING = new Object();

    private final Queue<Call> queue = new ConcurrentLinkedQueue<>();
    private final ThreadPoolExecutor pool;
    private final AtomicReference<@Nullable Object> lead = new AtomicReference<>();
    private final AtomicInteger starting = new AtomicInteger();
    private final AtomicInteger running = new AtomicInteger();
    private Runnable afterBatch = () -> {};
    private volatile boolean closed;

    private long checkedAt;
    private long added;
    private long addedAtCheck;
    private long takenAtCheck;

    CallbackRunner(Threads threads) {
        AtomicInteger numbers = new AtomicInteger();
        this.pool = new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                task -> threads.newThread("callback-" + numbers.incrementAndGet(), task));
    }

    /** The action sends the requests that the lead's callbacks made. */
    void afterEachBatch(Runnable action) {
        afterBatch = action;
    }

    /** Only under the session's lock. Follow it with {@link #dispatch}. */
    void add(Call call) {
        call.callbackNumber = added++;
        queue.add(call);
    }

    void dispatch() {
        if (closed) {
            // Nothing supervises the lead any more, and there is no connection left to stall.
            for (Call call = queue.poll(); call != null; call = queue.poll()) {
                call.runCallbacks();
            }
        } else if (lead.get() == null && !queue.isEmpty() && lead.compareAndSet(null, STARTING)) {
            startThread(true);
        }
    }

    boolean isActive() {
        // In this order, because a thread becomes the lead before it empties the queue.
        return !queue.isEmpty() || lead.get() != null;
    }

    boolean hasBacklog() {
        return !queue.isEmpty();
    }

    boolean isLead(Thread thread) {
        return thread.equals(lead.get());
    }

    /** Only under the session's lock. Returns how many threads to pass to {@link #reinforce} after it. */
    int supervise(long now) {
        if (now - checkedAt < TICK) {
            return 0;
        }
        Call oldest = queue.peek();
        long taken = oldest == null ? added : oldest.callbackNumber;
        long overdue = addedAtCheck - taken;
        long progress = taken - takenAtCheck;
        checkedAt = now;
        addedAtCheck = added;
        takenAtCheck = taken;
        int threads = running.get();
        boolean slow = threads < MAX_THREADS_FOR_SLOW_CALLBACKS && progress < (long) threads * QUICK_CALLBACKS_PER_TICK;
        // While a thread still waits for a processor, more would not help.
        boolean needsHelp = overdue > 0 && starting.get() == 0 && (progress == 0 || slow);
        return needsHelp ? (int) Math.min(overdue, threads) : 0;
    }

    void reinforce(int threads) {
        if (threads > 0 && lead.get() instanceof Thread stuck) {
            lead.compareAndSet(stuck, null);
            for (int i = 1; i < threads; i++) {
                startThread(false);
            }
        }
    }

    /** Idle threads end at once. The pool is not shut down, as a dispatch may be under way. */
    void close() {
        closed = true;
        pool.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
        dispatch();
    }

    private void startThread(boolean asLead) {
        starting.incrementAndGet();
        try {
            pool.execute(() -> work(asLead));
        } catch (OutOfMemoryError noThread) {
            // The next dispatch tries again. The thread that found this out may be a caller's, with other work to do.
            starting.decrementAndGet();
            if (asLead) {
                lead.set(null);
            }
        }
    }

    private void work(boolean asLead) {
        Thread self = Thread.currentThread();
        if (asLead) {
            lead.set(self);
        }
        running.incrementAndGet();
        starting.decrementAndGet();
        try {
            do {
                runQueued();
                lead.compareAndSet(self, null);
            } while (!queue.isEmpty() && lead.compareAndSet(null, self));
        } finally {
            lead.compareAndSet(self, null);
            running.decrementAndGet();
        }
    }

    private void runQueued() {
        int count = 0;
        for (Call call = queue.poll(); call != null; call = queue.poll()) {
            call.runCallbacks();
            // One callback's interrupt flag is not meant for the next.
            Thread.interrupted();
            if (++count % CALLBACKS_PER_WRITE == 0) {
                afterBatch.run();
            }
        }
        afterBatch.run();
    }
}
