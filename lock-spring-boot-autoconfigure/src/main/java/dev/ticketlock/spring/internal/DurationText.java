package dev.ticketlock.spring.internal;

import dev.ticketlock.protocol.Printable;
import java.time.Duration;
import java.util.regex.Pattern;
import org.springframework.boot.convert.DurationStyle;

/** Reads a duration in Boot's style, but only with its unit: Boot would take a lease of 30 as milliseconds. */
public final class DurationText {
    private static final Pattern BARE_NUMBER = Pattern.compile("[+-]?0*[1-9]\\d*");

    private DurationText() {}

    /** Throws {@link LockConfigurationException} naming the setting, if the text is no duration. */
    public static Duration parse(String setting, String text) {
        String compact = text.strip().replace(" ", "");
        String problem = setting + " is \"" + Printable.of(text) + "\", which ";
        String remedy = "Write a whole number with a unit, such as 500ms, 2s or PT2S";
        if (BARE_NUMBER.matcher(compact).matches()) {
            throw new LockConfigurationException(problem + "has no unit", remedy);
        }
        try {
            return DurationStyle.detectAndParse(compact);
        } catch (IllegalArgumentException e) {
            throw new LockConfigurationException(problem + "is not a duration", remedy, e);
        }
    }
}
