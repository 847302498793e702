package dev.ticketlock.autoconfigure;

import dev.ticketlock.server.LockServer;
import dev.ticketlock.spring.internal.LockConfigurationException;
import java.io.UncheckedIOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server inside the application, and how to reach it. The client depends on this bean, and so closes first. */
final class EmbeddedLockServer implements LockConnectionDetails, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(EmbeddedLockServer.class);
    private static final String HOST = "127.0.0.1";

    private final LockServer server;

    EmbeddedLockServer(int port) {
        try {
            server = LockServer.builder().host(HOST).port(port).start();
        } catch (UncheckedIOException | IllegalArgumentException e) {
            throw new LockConfigurationException(
                    "The embedded lock server cannot listen on port " + port + ": " + e.getMessage(),
                    "Set ticketlock.embedded.port to a free port, or leave it out",
                    e);
        }
        log.info("Embedded lock server started on {}:{}. Its locks cover this instance only", HOST, server.port());
    }

    @Override
    public List<String> getAddresses() {
        return List.of(HOST + ":" + server.port());
    }

    @Override
    public void close() {
        server.close();
    }
}
