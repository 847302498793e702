package dev.ticketlock.client;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A request that a caller hands to the session. Its result goes to a waiting thread, to a future, or to nobody. */
abstract sealed class Call permits Acquire, Release {
    final LockRequest request;
    final long startedAt;
    final @Nullable Thread waiter;

    /** Links the calls whose threads are about to be woken. */
    @Nullable
    Call nextToWake;

    /** Its place in the queue for callbacks. */
    long callbackNumber;

    /** Set when the poller's role is left to its thread. */
    volatile boolean inherited;

    private volatile boolean parked;

    Call(LockRequest request, long startedAt, @Nullable Thread waiter) {
        this.request = request;
        this.startedAt = startedAt;
        this.waiter = waiter;
    }

    abstract boolean isSettled();

    abstract boolean hasCallbacks();

    /** Runs what may block: the user's callbacks, and logging. */
    abstract void runCallbacks();

    /** Waits to be settled, but may return early, and does so on an interrupt. */
    final void park() {
        parked = true;
        if (!isSettled()) {
            LockSupport.park(request);
        }
    }

    final void wake() {
        if (parked) {
            LockSupport.unpark(waiter);
        }
    }
}
