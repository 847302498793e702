package dev.ticketlock.verification.bench.load;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A shape of load. Each caller starts its next cycle when the last one has ended.
 *
 * @param sharedKeys how many keys the callers pick from at random, or 0 if each has its own
 * @param keyBytes the length to which keys are padded
 */
public record Workload(String name, Style style, int callers, int clients, int sharedKeys, int keyBytes) {
    private static final int SHORT_KEY = 8;
    private static final int LONGEST_KEY = 128;

    public static final Workload SOLO = threads("solo", 1);
    public static final Workload SPREAD = threads("spread", 64);
    public static final Workload HOT = new Workload("hot", Style.THREADS, 16, 4, 1, SHORT_KEY);
    public static final Workload ASYNC = inFlight("async", 1_024, 0);
    public static final Workload MIXED = inFlight("mixed", 64, 32);
    public static final Workload THOUSAND_THREADS = threads("threads-1000", 1_000);

    public static final List<Workload> BLOCKING = List.of(SOLO, SPREAD, HOT);
    public static final List<Workload> MAIN = List.of(SOLO, SPREAD, HOT, ASYNC, MIXED);
    public static final List<Workload> VARIANTS = List.of(
            threads("threads-4", 4),
            threads("threads-16", 16),
            threads("threads-256", 256),
            THOUSAND_THREADS,
            SPREAD.withLongKeys(),
            ASYNC.withLongKeys());
    public static final List<Workload> ALL =
            Stream.concat(MAIN.stream(), VARIANTS.stream()).toList();

    /** Whether a caller is a thread or a chain of callbacks. */
    public enum Style {
        THREADS,
        CALLBACKS
    }

    public static Workload inFlight(String name, int cycles, int sharedKeys) {
        return new Workload(name, Style.CALLBACKS, cycles, 1, sharedKeys, SHORT_KEY);
    }

    private static Workload threads(String name, int threads) {
        return new Workload(name, Style.THREADS, threads, 1, 0, SHORT_KEY);
    }

    private Workload withLongKeys() {
        return new Workload(name + "-long-keys", style, callers, clients, sharedKeys, LONGEST_KEY);
    }

    /** Pads on the left, so that keys differ only at their ends, as real ones tend to. */
    public static String key(long number, int bytes) {
        String digits = Long.toString(number);
        return "k".repeat(Math.max(1, bytes - digits.length())) + digits;
    }

    public boolean isContended() {
        return sharedKeys > 0;
    }

    int keyCount() {
        return isContended() ? sharedKeys : callers;
    }

    /** For example "16 threads over 4 clients on one key". */
    public String describe() {
        String who = style == Style.CALLBACKS ? "cycles in flight" : callers == 1 ? "thread" : "threads";
        String where =
                keyCount() == 1 ? "one key" : isContended() ? sharedKeys + " keys picked at random" : "distinct keys";
        return String.format(
                Locale.ROOT,
                "%,d %s%s on %s%s",
                callers,
                who,
                clients > 1 ? " over " + clients + " clients" : "",
                where,
                keyBytes > SHORT_KEY ? " of " + keyBytes + " bytes" : "");
    }
}
