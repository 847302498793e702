package dev.ticketlock.spring.internal;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * Makes a stopping context wait for the calls that wait for a lock or hold one, for at most {@code
 * spring.lifecycle.timeout-per-shutdown-phase}. It closes nothing, so a stopped context can start again, and beans can
 * still lock while they are destroyed.
 */
public final class RunningWork implements SmartLifecycle {
    /** After the web server, executors and message listeners; before connection factories, which stop in phase 0. */
    private static final int PHASE = 1024;

    private final AtomicInteger count = new AtomicInteger();
    private final AtomicReference<@Nullable Runnable> whenIdle = new AtomicReference<>();
    private volatile boolean running;

    void begin() {
        count.incrementAndGet();
    }

    void end() {
        if (count.decrementAndGet() == 0 && whenIdle.get() != null) {
            reportIdle();
        }
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public void stop(Runnable callback) {
        stop();
        whenIdle.set(callback);
        if (count.get() == 0) {
            reportIdle();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    private void reportIdle() {
        Runnable callback = whenIdle.getAndSet(null);
        if (callback != null) {
            callback.run();
        }
    }
}
