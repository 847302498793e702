package dev.ticketlock.protocol;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host and a port as people write them. The name is not resolved. */
public record Address(String host, int port) {
    private static final int MAX_PORT = 65_535;
    private static final Pattern FORM = Pattern.compile("(?:\\[([\\w:.%]+)]|([\\w.-]+))(?::(\\d{1,5}))?");

    /**
     * Reads {@code host}, {@code host:port} or {@code [ipv6]:port}. Port 0, which only a listener can use, is accepted.
     *
     * @throws IllegalArgumentException if the text has another form
     */
    public static Address parse(String text, int defaultPort) {
        Matcher parts = FORM.matcher(text.strip());
        if (parts.matches()) {
            int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
            if (port <= MAX_PORT) {
                return new Address(parts.group(1) != null ? parts.group(1) : parts.group(2), port);
            }
        }
        // What precedes an @ is usually a password.
        String shown = Printable.of(text.substring(text.lastIndexOf('@') + 1));
        throw new IllegalArgumentException("'" + shown + "' is not an address: write host:port or [ipv6]:port,"
                + " with no scheme or user, and a port up to " + MAX_PORT);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
