package dev.ticketlock.verification.bench.load;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** A caller that is a thread. */
final class ThreadCaller extends Caller {
    private final BlockingLock lock;
    private final ThreadFactory threads;

    ThreadCaller(Run run, int number, BlockingLock lock, ThreadFactory threads) {
        super(run, number);
        this.lock = lock;
        this.threads = threads;
    }

    @Override
    void start() {
        threads.newThread(this::cycleUntilStopped).start();
    }

    private void cycleUntilStopped() {
        Runnable section = this::section;
        try {
            while (!run.isStopping()) {
                lock.cycle(beginCycle(), section);
                endCycle();
            }
        } catch (Exception | Error failure) {
            run.fail(failure);
        } finally {
            run.callerEnded();
        }
    }

    private void section() {
        if (enterSection()) {
            // The lock's client may have left this thread a permit, which ends a park at once.
            long end = System.nanoTime() + ExclusionCheck.LINGER.toNanos();
            for (long left; (left = end - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(left);
            }
        }
        leaveSection();
    }
}
