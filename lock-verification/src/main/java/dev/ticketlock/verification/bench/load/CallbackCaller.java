package dev.ticketlock.verification.bench.load;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A caller without a thread: the end of one cycle starts the next. */
final class CallbackCaller extends Caller implements AsyncLock.Cycle {
    private static final Executor AFTER_LINGERING =
            CompletableFuture.delayedExecutor(ExclusionCheck.LINGER.toNanos(), TimeUnit.NANOSECONDS, Runnable::run);

    private final AsyncLock lock;

    CallbackCaller(Run run, int number, AsyncLock lock) {
        super(run, number);
        this.lock = lock;
    }

    @Override
    void start() {
        if (run.isStopping()) {
            run.callerEnded();
            return;
        }
        try {
            lock.cycle(beginCycle(), this);
        } catch (RuntimeException failure) {
            finished(failure);
        }
    }

    @Override
    public void granted(Runnable release) {
        if (enterSection()) {
            AFTER_LINGERING.execute(() -> leave(release));
        } else {
            leave(release);
        }
    }

    private void leave(Runnable release) {
        leaveSection();
        try {
            release.run();
        } catch (RuntimeException failure) {
            finished(failure);
        }
    }

    @Override
    public void finished(@Nullable Throwable failure) {
        if (failure == null) {
            endCycle();
        } else {
            run.fail(failure);
        }
        start();
    }
}
