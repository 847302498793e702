package dev.ticketlock.verification.faults;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** One or more measured times. */
record Timings(List<Duration> times) {
    Timings {
        times = times.stream().sorted().toList();
    }

    /** Of an even number, the higher of the middle two. */
    Duration median() {
        return times.get(times.size() / 2);
    }

    Duration longest() {
        return times.get(times.size() - 1);
    }

    static String inSeconds(Duration time) {
        return String.format(Locale.ROOT, "%.2f s", time.toNanos() / 1e9);
    }

    @Override
    public String toString() {
        return "median " + inSeconds(median()) + ", longest " + inSeconds(longest());
    }
}
