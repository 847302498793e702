package dev.ticketlock.standalone.config;

import dev.ticketlock.protocol.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** The rules for an address to listen on. */
public final class Listening {
    private Listening() {}

    /** Looks the host up, or throws an {@link OperatorException} that names the option. */
    public static InetSocketAddress resolve(String option, Address address) {
        InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
        if (resolved.isUnresolved()) {
            throw new OperatorException(Environment.describe(option) + " names the unknown host " + address.host());
        }
        return resolved;
    }

    /**
     * As {@link #resolve}, but refuses an address beyond loopback unless that is allowed, and one that is not free. So a
     * start that cannot succeed ends before it touches the data directory.
     */
    public static InetSocketAddress resolveSafely(String option, Address address, boolean beyondLoopbackAllowed) {
        InetSocketAddress resolved = resolve(option, address);
        if (!beyondLoopbackAllowed && !resolved.getAddress().isLoopbackAddress()) {
            throw new OperatorException(Environment.describe(option) + " is " + address
                    + ", which other machines can reach, and no auth token is set."
                    + " Give --auth-tokens-file or --auth-tokens, or accept the risk with --insecure");
        }
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(resolved);
        } catch (IOException e) {
            throw OperatorException.of("Cannot listen on " + address + " for " + Environment.describe(option), e);
        }
        return resolved;
    }
}
