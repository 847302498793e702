package dev.ticketlock.verification.bench.server;

import dev.ticketlock.protocol.Address;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A running server or cluster.
 *
 * @param addresses what to give a client, each as {@code host:port}
 * @param jvmPids those of its processes that are JVMs, for profiling
 * @param tls trusts the server's certificate, if it has one
 */
public record Server(
        List<String> addresses,
        List<Long> jvmPids,
        @Nullable SSLContext tls,
        Runnable stop) implements AutoCloseable {

    Server(String address, List<Long> jvmPids, Runnable stop) {
        this(List.of(address), jvmPids, null, stop);
    }

    /** The first address. */
    public Address address() {
        return Address.parse(addresses.get(0), 0);
    }

    @Override
    public void close() {
        stop.run();
    }
}
