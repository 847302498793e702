package dev.ticketlock.verification.bench.job;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.Locale;

/** Prints a number with three significant digits, which is more than reruns agree on. */
public enum Unit {
    COUNT,
    PER_SECOND,
    NANOS,
    BYTES,
    TIMES,
    SHARE;

    public String format(double value) {
        double size = Math.abs(value);
        return switch (this) {
            case COUNT -> round(value, 3);
            case PER_SECOND -> round(value, 3) + " cycles/s";
            case NANOS ->
                size >= 1e9
                        ? round(value / 1e9, 3) + " s"
                        : size >= 1e6 ? round(value / 1e6, 3) + " ms" : round(value / 1e3, 3) + " µs";
            case BYTES -> round(value / 1e6, 1) + " MB";
            case TIMES -> round(value, 3) + "×";
            case SHARE -> round(value * 100, 2) + "%";
        };
    }

    private static String round(double value, int mostDecimals) {
        NumberFormat format = NumberFormat.getInstance(Locale.US);
        format.setMaximumFractionDigits(mostDecimals);
        return format.format(BigDecimal.valueOf(value).round(new MathContext(3)));
    }
}
