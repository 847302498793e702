package dev.ticketlock.verification.faults.load;

import dev.ticketlock.verification.process.Daemons;
import dev.ticketlock.verification.process.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Threads that each repeat a step until they are closed. */
public final class Loops implements AutoCloseable {
    /** Bounds the history when a broken server answers at once. */
    private static final Duration BREATHER = Duration.ofMillis(10);

    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private volatile boolean closed;

    public void start(String name, Runnable step) {
        threads.add(CompletableFuture.runAsync(
                () -> {
                    while (!closed) {
                        step.run();
                        Waiting.sleep(BREATHER);
                    }
                },
                task -> Daemons.start(name, task)));
    }

    /** Lets each step finish, and throws what one of them threw. */
    @Override
    public void close() {
        closed = true;
        CompletableFuture.allOf(threads.toArray(CompletableFuture<?>[]::new))
                .orTimeout(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }
}
