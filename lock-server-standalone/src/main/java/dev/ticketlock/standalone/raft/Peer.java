package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.standalone.config.OperatorException;
import java.util.Locale;
import java.util.regex.Pattern;

/** A member as an operator names it: its id, and where other members dial it. */
record Peer(String name, Address address) {
    static final int DEFAULT_PORT = 5235;
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9._-]{0,62}");

    /** Reads {@code id=host:port}. */
    static Peer parse(String text) {
        int split = text.indexOf('=');
        if (split < 0) {
            throw new OperatorException("'" + Printable.of(text) + "' is not a member: write ID=HOST:PORT");
        }
        String name = parseName(text.substring(0, split));
        try {
            Address address = Address.parse(text.substring(split + 1), DEFAULT_PORT);
            if (address.port() == 0) {
                throw new OperatorException("Member " + name + " needs a port from 1 to 65535");
            }
            return new Peer(name, address);
        } catch (IllegalArgumentException e) {
            throw new OperatorException("Member " + name + ": " + e.getMessage(), e);
        }
    }

    /** Ids ignore letter case, as the host names that they are usually made from do. */
    static String parseName(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        if (!NAME.matcher(name).matches()) {
            throw new OperatorException("'" + Printable.of(text) + "' is not a member id: use 1 to 63 letters, digits,"
                    + " dots, dashes and underscores, starting with a letter or a digit");
        }
        return name;
    }

    @Override
    public String toString() {
        return name + "=" + address;
    }
}
