package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.Printable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Makes links to and from other members, with mutual TLS if it is set up, and closes those that are overdue. */
final class PeerSockets implements AutoCloseable {
    private static final Duration GREETING_TIMEOUT = Duration.ofSeconds(3);
    private static final long SWEEP_MILLIS = 100;

    private final @Nullable Supplier<SSLContext> tls;
    private final Supplier<Greeting> local;
    private final Set<TimedChannel> channels = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService sweeper =
            Executors.newSingleThreadScheduledExecutor(Threads.named("peer-deadlines"));

    @SuppressWarnings("FutureReturnValueIgnored") // The sweep throws nothing, and ends with its executor.
    PeerSockets(@Nullable Supplier<SSLContext> tls, Supplier<Greeting> local) {
        this.tls = tls;
        this.local = local;
        sweeper.scheduleWithFixedDelay(
                () -> channels.removeIf(TimedChannel::closeIfOverdue), 0, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Resolves the name anew on each call. With TLS, the other's certificate must be for that name. */
    PeerLink dial(Address address) throws IOException {
        InetSocketAddress target = new InetSocketAddress(InetAddress.getByName(address.host()), address.port());
        return link(SocketChannel.open(), channel -> {
            channel.connect(target);
            if (tls == null) {
                return channel.socket();
            }
            SSLSocket secure = (SSLSocket)
                    tls.get().getSocketFactory().createSocket(channel.socket(), address.host(), address.port(), true);
            SSLParameters parameters = secure.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secure.setSSLParameters(parameters);
            return secure;
        });
    }

    PeerLink answer(SocketChannel accepted) throws IOException {
        return link(accepted, channel -> {
            if (tls == null) {
                return channel.socket();
            }
            SSLSocket secure = (SSLSocket) tls.get().getSocketFactory().createSocket(channel.socket(), null, true);
            secure.setNeedClientAuth(true);
            return secure;
        });
    }

    private PeerLink link(SocketChannel channel, SetUp setUp) throws IOException {
        TimedChannel timed = new TimedChannel(channel, GREETING_TIMEOUT);
        channels.add(timed);
        try {
            if (sweeper.isShutdown()) {
                throw new IOException("this node is stopping");
            }
            return new PeerLink(timed, setUp.socketOf(channel), local.get());
        } catch (IOException e) {
            timed.close();
            throw e;
        }
    }

    /** Why a link failed, in words for the log. */
    static String explain(IOException failure) {
        if (failure instanceof AsynchronousCloseException) {
            return "it did not answer in time";
        }
        if (failure instanceof EOFException) {
            return "it closed the connection";
        }
        if (failure instanceof UnknownHostException) {
            return "its host name is unknown";
        }
        return Printable.of(failure.getMessage() == null ? failure : failure.getMessage());
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
        channels.forEach(TimedChannel::close);
    }

    private interface SetUp {
        Socket socketOf(SocketChannel channel) throws IOException;
    }
}
