package dev.ticketlock.protocol;

import java.util.Locale;

/** The reasons that an {@code E} frame can give. */
public enum WireError {
    BAD_KEY,
    BAD_LEASE,
    BAD_REQUEST,
    TOO_LONG,
    AUTH_FAILED,
    TOO_MANY_CONNECTIONS;

    /** The reason as the wire spells it. */
    public String reason() {
        return name().toLowerCase(Locale.ROOT);
    }
}
