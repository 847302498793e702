package dev.ticketlock.verification.bench.load;

import org.jspecify.annotations.Nullable;

/**
 * The speed of one subject under one workload.
 *
 * @param perSecond cycles a second in the median window
 * @param range the gap between the fastest and the slowest window, as a share of the median
 * @param unevenness how far the luckiest or unluckiest caller's count is from an equal share, as a part of that share; null if unknown
 */
public record Measurement(
        double perSecond,
        double range,
        long p50Nanos,
        long p99Nanos,
        @Nullable Double unevenness) {}
