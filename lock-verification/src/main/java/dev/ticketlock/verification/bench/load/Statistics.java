package dev.ticketlock.verification.bench.load;

import java.util.Arrays;

/** Summaries of a few samples. There must be at least one. */
public final class Statistics {
    private Statistics() {}

    public static double median(double... samples) {
        double[] sorted = samples.clone();
        Arrays.sort(sorted);
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static double max(double... samples) {
        return Arrays.stream(samples).max().orElseThrow();
    }

    /** See {@link Measurement#range}. */
    public static double range(double... samples) {
        return (max(samples) - Arrays.stream(samples).min().orElseThrow()) / median(samples);
    }

    /** See {@link Measurement#unevenness}. */
    static double unevenness(double... counts) {
        double mean = Arrays.stream(counts).average().orElseThrow();
        return max(
                Arrays.stream(counts).map(count -> Math.abs(count / mean - 1)).toArray());
    }
}
