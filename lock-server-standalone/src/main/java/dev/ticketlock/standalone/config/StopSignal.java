package dev.ticketlock.standalone.config;

import java.util.concurrent.CompletableFuture;

/** Turns SIGTERM and Ctrl-C into an event for the main thread, which stops in good order and chooses the exit code. */
public final class StopSignal {
    private static final long STOP_MILLIS = 60_000;
    private static final CompletableFuture<Void> RECEIVED = new CompletableFuture<>();
    private static final Thread HOOK = new Thread(StopSignal::holdTheExit, "ticketlock-stop");

    private StopSignal() {}

    /** Completes on the signal. From then on the caller has 60 s to reach {@link #exit}. For one call a process. */
    public static CompletableFuture<Void> watch() {
        Runtime.getRuntime().addShutdownHook(HOOK);
        return RECEIVED;
    }

    /** Ends the process, whether or not a signal has begun to. */
    public static void exit(int code) {
        try {
            Runtime.getRuntime().removeShutdownHook(HOOK);
        } catch (IllegalStateException shuttingDown) {
            if (HOOK.isAlive()) {
                Runtime.getRuntime().halt(code);
            }
        }
        System.exit(code);
    }

    private static void holdTheExit() {
        RECEIVED.complete(null);
        try {
            Thread.sleep(STOP_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
