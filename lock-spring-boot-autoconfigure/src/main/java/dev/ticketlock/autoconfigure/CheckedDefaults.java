package dev.ticketlock.autoconfigure;

import dev.ticketlock.client.LockException;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.spring.internal.DurationText;
import dev.ticketlock.spring.internal.Keys;
import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.internal.LockDefaults;
import java.time.Duration;
import java.util.function.Consumer;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Reads the defaults for locks from the properties, and names the property that is wrong. */
final class CheckedDefaults {
    private final Binder binder;

    private CheckedDefaults(Environment environment) {
        this.binder = Binder.get(environment);
    }

    static LockDefaults of(TicketLockProperties properties, Environment environment) {
        CheckedDefaults checks = new CheckedDefaults(environment);
        LockRequest sample = LockRequest.of("sample", Duration.ZERO);
        String prefix = properties.getKeyPrefix().strip();
        return new LockDefaults(
                prefix.isEmpty() ? prefix : checked("key-prefix", prefix, Keys::check),
                checks.duration("max-wait", properties.getMaxWait(), sample::withMaxWait),
                checks.duration("lease", properties.getLease(), sample::withLease),
                checks.duration("min-work-budget", properties.getMinWorkBudget(), LockRequest::smallestLeaseFor),
                checks.duration("commit-margin", properties.getCommitMargin(), LockRequest::smallestLeaseFor),
                properties.getFence().isEnabled());
    }

    private Duration duration(String name, Duration value, Consumer<Duration> check) {
        String property = "ticketlock." + name;
        // Only the text shows whether a unit was given.
        binder.bind(property, String.class).ifBound(text -> DurationText.parse(property, text));
        return checked(name, value, check);
    }

    private static <T> T checked(String name, T value, Consumer<T> check) {
        try {
            check.accept(value);
            return value;
        } catch (LockException e) {
            throw new LockConfigurationException(
                    "ticketlock." + name + " cannot be used. " + e.getMessage(), "Correct it, or leave it out", e);
        }
    }
}
