package dev.ticketlock.standalone;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockClientBuilder;
import dev.ticketlock.client.LockRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A server process that a test can stop and start again, on the same directory and client port. */
public final class OneNode implements AutoCloseable {
    private final String address = "127.0.0.1:" + TicketLockProcess.freePort();
    private final String[] args;
    private TicketLockProcess process;

    /** Returns once it listens. */
    public OneNode(Path dataDir, String... options) {
        args = Stream.concat(Stream.of(serve(dataDir, "--listen", address)), Stream.of(options))
                .toArray(String[]::new);
        start();
    }

    /** The arguments of a server with a free admin port. */
    public static String[] serve(Path dataDir, String... options) {
        return Stream.concat(
                        Stream.of("serve", "--data-dir", dataDir.toString(), "--admin-listen", "127.0.0.1:0"),
                        Stream.of(options))
                .toArray(String[]::new);
    }

    /** A request that is patient enough for a loaded machine. */
    public static LockRequest request(String key, int leaseSeconds) {
        return LockRequest.of(List.of(key), Duration.ZERO)
                .withLease(Duration.ofSeconds(leaseSeconds))
                .withMaxWait(Duration.ofSeconds(60));
    }

    public TicketLockProcess start() {
        process = TicketLockProcess.start(args);
        return process.awaitListening();
    }

    public TicketLockProcess process() {
        return process;
    }

    public String address() {
        return address;
    }

    public String admin() {
        return "--admin=127.0.0.1:" + process.adminPort();
    }

    public LockClientBuilder client() {
        return LockClient.builder().addresses(address);
    }

    @Override
    public void close() {
        process.close();
    }
}
