package dev.ticketlock.verification.bench.load;

import java.time.Duration;

/** How long to warm a JVM up, to let each workload settle, and to time each of its windows. */
public record Timing(Duration warmUp, Duration settle, Duration window) {
    public static final int WINDOWS = 3;
}
