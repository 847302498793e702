package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.spring.DistributedLock;
import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.internal.DurationText;
import dev.ticketlock.spring.internal.LockConfigurationException;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;

/** Reads the annotation's plain attributes as the template's options. */
record AnnotationOptions(ConfigurableBeanFactory beanFactory) {
    private static final Pattern LOOKS_LIKE_SPEL = Pattern.compile("#[\\p{L}_{]|^'|^T\\(|^@\\w+\\.");

    LockOptions read(DistributedLock annotation) {
        String name = resolve("name", annotation.name());
        if (name.isEmpty() && annotation.key().isBlank()) {
            throw new LockConfigurationException(
                    "It has neither a name nor a key", "Say what to lock, as in name = \"stock\", key = \"#sku\"");
        }
        if (LOOKS_LIKE_SPEL.matcher(name).find()) {
            throw new LockConfigurationException(
                    "Its name \"" + name + "\" looks like SpEL, but a name is literal text, so all calls would share"
                            + " one lock",
                    "Move the expression to the key attribute");
        }
        return new LockOptions(
                name,
                duration("maxWait", annotation.maxWait()),
                duration("lease", annotation.lease()),
                duration("minWorkBudget", annotation.minWorkBudget()),
                Objects.requireNonNullElse(duration("holdAtLeast", annotation.holdAtLeast()), Duration.ZERO),
                annotation.fenced(),
                annotation.freshReads());
    }

    private @Nullable Duration duration(String attribute, String text) {
        String resolved = resolve(attribute, text);
        return resolved.isBlank() ? null : DurationText.parse(attribute, resolved);
    }

    private String resolve(String attribute, String text) {
        IllegalArgumentException cause = null;
        try {
            // Without a placeholder configurer, what is not found stays in the text.
            String resolved = beanFactory.resolveEmbeddedValue(text);
            if (resolved != null && !resolved.contains("${")) {
                return resolved;
            }
        } catch (IllegalArgumentException e) {
            cause = e;
        }
        throw new LockConfigurationException(
                "Its " + attribute + " \"" + text + "\" has a placeholder without a value",
                "Set that property, or give a default after a colon",
                cause);
    }
}
