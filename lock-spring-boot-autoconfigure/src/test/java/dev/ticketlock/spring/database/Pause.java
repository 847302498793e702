package dev.ticketlock.spring.database;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CompletableFuture;

/** A point at which one thread stands still until the test lets it go on. */
final class Pause implements Runnable, AutoCloseable {
    private final CompletableFuture<Void> reached = new CompletableFuture<>();
    private final CompletableFuture<Void> resumed = new CompletableFuture<>();

    /** Runs the work on a thread of its own. */
    static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    static void finish(CompletableFuture<?> work) {
        work.orTimeout(LockingApp.PATIENCE.toMillis(), MILLISECONDS).join();
    }

    /** Starts the work, and returns once it stands at this pause. */
    CompletableFuture<Void> reachedBy(Runnable work) {
        CompletableFuture<Void> running = inBackground(work);
        finish(CompletableFuture.anyOf(reached, running));
        return running;
    }

    @Override
    public void run() {
        reached.complete(null);
        finish(resumed);
    }

    void awaitReached() {
        finish(reached);
    }

    void resume() {
        resumed.complete(null);
    }

    @Override
    public void close() {
        resume();
    }
}
