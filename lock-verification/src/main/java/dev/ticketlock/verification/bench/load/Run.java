package dev.ticketlock.verification.bench.load;

import dev.ticketlock.verification.process.Waiting;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/** What the callers share from one start of a load to its stop. The first failure stops them all. */
final class Run {
    final Workload workload;
    final String[] keys;
    final ExclusionCheck exclusion;
    final Recorder latencyNanos = new Recorder(3);

    /** The share of cycles that are timed. Timing them all would slow the fastest subjects. */
    volatile double timedShare = 1;

    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final CountDownLatch active;
    private volatile boolean stopping;

    Run(Workload workload) {
        this.workload = workload;
        keys = IntStream.range(0, workload.keyCount())
                .mapToObj(number -> Workload.key(number, workload.keyBytes()))
                .toArray(String[]::new);
        exclusion = new ExclusionCheck(keys.length);
        active = new CountDownLatch(workload.callers());
    }

    boolean isStopping() {
        return stopping;
    }

    void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
        stopping = true;
    }

    void callerEnded() {
        active.countDown();
    }

    void throwIfFailed() {
        Throwable cause = failure.get();
        if (cause != null) {
            throw new IllegalStateException(workload.name() + " failed: " + cause, cause);
        }
    }

    /** Lets every caller finish its cycle, so that no key is left held. */
    void stop() {
        stopping = true;
        try {
            if (!active.await(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                fail(new IllegalStateException(active.getCount() + " callers never finished their last cycle"));
            }
        } catch (InterruptedException e) {
            throw Waiting.interrupted(e);
        }
        throwIfFailed();
    }
}
