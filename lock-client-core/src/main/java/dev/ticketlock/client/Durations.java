package dev.ticketlock.client;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Rounds, checks and prints lengths of time. */
final class Durations {
    static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);
    static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private Durations() {}

    /** The duration rounded up to whole seconds, which must lie in the range. */
    static int checkedSeconds(String name, @Nullable Duration duration, int min, int max) {
        if (duration != null && !duration.isNegative() && duration.toSeconds() <= max) {
            int seconds = roundUpToSeconds(duration.toNanos());
            if (seconds >= min && seconds <= max) {
                return seconds;
            }
        }
        throw new UnsupportedDurationException("The " + name + " is " + (duration == null ? "null" : describe(duration))
                + ", but must be " + min + " to " + max + " s");
    }

    static int roundUpToSeconds(long nanos) {
        return (int) ((nanos + SECOND - 1) / SECOND);
    }

    static String describe(Duration duration) {
        BigDecimal seconds =
                BigDecimal.valueOf(duration.toSeconds()).add(BigDecimal.valueOf(duration.toNanosPart(), 9));
        return seconds.stripTrailingZeros().toPlainString() + " s";
    }

    /** A measured time, to the millisecond. */
    static String describe(long nanos) {
        return describe(Duration.ofMillis(nanos / MILLISECOND));
    }
}
