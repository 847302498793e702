package dev.ticketlock.standalone.config;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.protocol.Protocol;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads options' values as people write them, and checks their ranges. */
public final class Converters {
    public static final int DEFAULT_ADMIN_PORT = 5280;
    private static final Pattern DURATION = Pattern.compile("(?i)(\\d{1,9}) ?(?:(m)|s)?");

    private Converters() {}

    /** For an address whose port, if left out, is the admin port's. */
    public static final class AdminAddress implements ITypeConverter<Address> {
        @Override
        public Address convert(String text) {
            return address(text, DEFAULT_ADMIN_PORT);
        }
    }

    public static void registerOn(CommandLine commandLine) {
        commandLine.registerConverter(Address.class, text -> address(text, Protocol.DEFAULT_PORT));
        commandLine.registerConverter(Duration.class, Converters::duration);
        commandLine.registerConverter(long.class, Converters::number);
    }

    /**
     * Returns the value.
     *
     * @throws OperatorException naming the option and the range, if the value is outside it
     */
    public static long inRange(String option, long value, long min, long max) {
        if (value < min || value > max) {
            throw new OperatorException(
                    Environment.describe(option) + " must be from " + min + " to " + max + ", not " + value);
        }
        return value;
    }

    public static int inRange(String option, int value, int min, int max) {
        return (int) inRange(option, (long) value, min, max);
    }

    public static Address address(String text, int defaultPort) {
        // Otherwise a host name to the resolver, which reads it as an IP address in one number.
        if (text.strip().matches(":?\\d+")) {
            throw new TypeConversionException(
                    "'" + text.strip() + "' lacks a host: write it like 127.0.0.1:" + defaultPort);
        }
        try {
            return Address.parse(text, defaultPort);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    private static long number(String text) {
        try {
            return Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            throw new TypeConversionException("'" + Printable.of(text) + "' is not a whole number below 2^63");
        }
    }

    private static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text.strip());
        if (!parts.matches()) {
            throw new TypeConversionException("'" + Printable.of(text) + "' is not a time: write it like 30s or 2m");
        }
        long amount = Long.parseLong(parts.group(1));
        return parts.group(2) == null ? Duration.ofSeconds(amount) : Duration.ofMinutes(amount);
    }
}
