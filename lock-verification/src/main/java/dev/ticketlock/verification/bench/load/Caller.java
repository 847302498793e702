package dev.ticketlock.verification.bench.load;

import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** The bookkeeping of one caller's cycles. It allocates nothing, and is used by one thread at a time. */
abstract class Caller {
    final Run run;

    private final SplittableRandom random;
    private final AtomicLong cycles = new AtomicLong();
    private int key;
    private boolean entered;
    private boolean timed;
    private long startNanos;

    Caller(Run run, int number) {
        this.run = run;
        this.random = new SplittableRandom(number);
        this.key = number;
    }

    /** Cycles in the background until the run stops. */
    abstract void start();

    /** Any thread may ask. */
    final long cycles() {
        return cycles.get();
    }

    /** Returns the cycle's key. */
    final String beginCycle() {
        if (run.workload.isContended()) {
            key = random.nextInt(run.keys.length);
        }
        entered = false;
        timed = random.nextDouble() < run.timedShare;
        if (timed) {
            startNanos = System.nanoTime();
        }
        return run.keys[key];
    }

    /** Returns whether to linger before leaving. */
    final boolean enterSection() {
        entered = true;
        if (!run.exclusion.enter(key)) {
            run.fail(new AssertionError("Mutual exclusion is broken: two callers held " + run.keys[key] + " at once"));
        }
        return run.exclusion.shouldLinger();
    }

    final void leaveSection() {
        run.exclusion.leave(key);
    }

    final void endCycle() {
        if (!entered) {
            run.fail(new AssertionError("A cycle on " + run.keys[key] + " ended without running its section"));
        }
        if (timed) {
            run.latencyNanos.recordValue(System.nanoTime() - startNanos);
        }
        cycles.setRelease(cycles.getPlain() + 1);
    }
}
