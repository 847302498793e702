package dev.ticketlock.verification.process;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Bounded waits. A wait that runs out, or is interrupted, throws {@link IllegalStateException}. */
public final class Waiting {
    /** For what takes seconds on an idle machine, such as a JVM's start. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private Waiting() {}

    /** Polls until there is a value. {@code what} completes "Waited 5 s for". */
    public static <T> T forValue(String what, Duration limit, Supplier<Optional<T>> poll) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (true) {
            Optional<T> value = poll.get();
            if (value.isPresent()) {
                return value.get();
            }
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("Waited " + limit.toSeconds() + " s for " + what);
            }
            sleep(POLL_INTERVAL);
        }
    }

    public static void until(String what, Duration limit, BooleanSupplier condition) {
        forValue(what, limit, () -> Optional.of(condition.getAsBoolean()).filter(met -> met));
    }

    public static void sleep(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Keeps the thread's interrupt flag, and gives the exception to throw. */
    public static IllegalStateException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new IllegalStateException("Interrupted", cause);
    }
}
