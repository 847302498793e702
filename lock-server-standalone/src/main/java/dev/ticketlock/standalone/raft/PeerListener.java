package dev.ticketlock.standalone.raft;

import dev.ticketlock.standalone.config.OperatorException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The peer port: a thread for each connection, which answers its requests in order. */
final class PeerListener implements AutoCloseable {
    static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);
    private static final Logger log = LoggerFactory.getLogger(PeerListener.class);
    private static final int MAX_CONNECTIONS = 128;
    private static final Duration ACCEPT_RETRY = Duration.ofMillis(100);

    private final ServerSocketChannel port;
    private final PeerSockets sockets;
    private final BiFunction<Greeting, PeerMessage, PeerMessage> service;
    private final Semaphore room = new Semaphore(MAX_CONNECTIONS);

    private PeerListener(
            ServerSocketChannel port, PeerSockets sockets, BiFunction<Greeting, PeerMessage, PeerMessage> service) {
        this.port = port;
        this.sockets = sockets;
        this.service = service;
    }

    static PeerListener open(
            InetSocketAddress address, PeerSockets sockets, BiFunction<Greeting, PeerMessage, PeerMessage> service) {
        try {
            PeerListener listener = new PeerListener(ServerSocketChannel.open(), sockets, service);
            listener.bind(address);
            Threads.start("peer-port", listener::acceptAll);
            return listener;
        } catch (IOException e) {
            throw OperatorException.of(
                    "Cannot listen for members on " + address.getHostString() + ":" + address.getPort(), e);
        }
    }

    private void bind(InetSocketAddress address) throws IOException {
        try {
            port.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    private void acceptAll() {
        while (port.isOpen()) {
            try {
                SocketChannel channel = port.accept();
                if (room.tryAcquire()) {
                    Threads.start("peer", () -> serve(channel));
                } else {
                    channel.close();
                }
            } catch (IOException e) {
                log.debug("Accepting a member's connection failed", e);
                LockSupport.parkNanos(ACCEPT_RETRY.toNanos());
            }
        }
    }

    private void serve(SocketChannel channel) {
        try (PeerLink link = sockets.answer(channel)) {
            while (port.isOpen()) {
                link.allow(IDLE_TIMEOUT);
                PeerMessage request = link.receive();
                link.allow(Membership.CHANGE_TIMEOUT.plus(IDLE_TIMEOUT));
                link.send(service.apply(link.remote(), request));
            }
        } catch (IOException e) {
            // The end that dialled reports the failure.
            log.debug("A connection to the peer port ended: {}", PeerSockets.explain(e));
        } finally {
            room.release();
        }
    }

    @Override
    public void close() {
        try {
            port.close();
        } catch (IOException e) {
            log.debug("Closing the peer port failed", e);
        }
    }
}
