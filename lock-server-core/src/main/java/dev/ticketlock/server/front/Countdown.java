package dev.ticketlock.server.front;

import java.util.function.LongSupplier;

/** A deadline that is polled, so that starting and stopping one costs no timer. */
final class Countdown {
    private final LongSupplier nanoTime;
    private boolean running;
    private long end;

    Countdown(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    void start(long nanos) {
        running = true;
        end = nanoTime.getAsLong() + nanos;
    }

    void stop() {
        running = false;
    }

    boolean isRunning() {
        return running;
    }

    boolean isOver() {
        return running && nanoTime.getAsLong() - end >= 0;
    }
}
