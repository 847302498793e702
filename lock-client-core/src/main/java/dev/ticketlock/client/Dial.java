package dev.ticketlock.client;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.protocol.Handshake;
import dev.ticketlock.protocol.MalformedFrameException;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.protocol.ReplyFrames;
import dev.ticketlock.protocol.WireError;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** One attempt to connect and shake hands. It blocks, so only the connector's thread makes one. */
final class Dial extends UnexpectedReplies {
    sealed interface Result {}

    record Opened(Address server, Transport transport, long connectionId) implements Result {}

    /** The server is not the leader. It may know who is. */
    record Moved(@Nullable Address leader) implements Result {}

    private final Address server;
    private final long timeoutNanos;
    private final @Nullable AuthToken token;
    private final @Nullable SSLContext sslContext;
    private final Consumer<SSLParameters> sslParameters;
    private final ByteBuffer in =
            ByteBuffer.allocate(2 * Protocol.MAX_FRAME_BYTES).flip();
    private long startedAt;
    private long connectionId;
    private @Nullable Address leader;

    Dial(Address server, ClientSettings settings, long timeoutNanos) {
        this.server = server;
        this.timeoutNanos = timeoutNanos;
        this.token = ask(settings.authToken(), "auth token");
        this.sslContext = ask(settings.sslContext(), "SSLContext");
        this.sslParameters = settings.sslParameters();
    }

    /** Throws {@link LockAuthenticationException} if either side does not accept the other. */
    Result to(InetAddress host) throws IOException {
        SocketChannel socket = SocketChannel.open();
        boolean opened = false;
        try (Selector selector = Selector.open()) {
            startedAt = System.nanoTime();
            socket.configureBlocking(false);
            socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
            SelectionKey key = socket.register(selector, 0);
            socket.connect(new InetSocketAddress(host, server.port()));
            while (!socket.finishConnect()) {
                await(key, SelectionKey.OP_CONNECT);
            }
            Transport transport = sslContext == null
                    ? new Transport(socket)
                    : new TlsTransport(socket, sslContext, sslParameters, server);
            shakeHands(transport, key);
            opened = connectionId != 0;
            return opened ? new Opened(server, transport, connectionId) : new Moved(leader);
        } catch (SSLException e) {
            // Under TLS 1.3 the server judges our certificate after the handshake, and its alert has no type of its
            // own.
            if (e instanceof SSLHandshakeException
                    || String.valueOf(e.getMessage()).contains("certificate")) {
                throw new LockAuthenticationException(
                        "TLS with " + server + " was refused (" + Printable.of(String.valueOf(e.getMessage()))
                                + "). Check that each side trusts the other's certificate, and that the server's names this host",
                        e);
            }
            throw e;
        } finally {
            if (!opened) {
                socket.close();
            }
        }
    }

    private void shakeHands(Transport transport, SelectionKey key) throws IOException {
        String greeting;
        while ((greeting = Handshake.readLine(in)) == null) {
            receive(transport, key);
        }
        if (greeting.equals("E" + WireError.TOO_MANY_CONNECTIONS.reason())) {
            error(greeting.substring(1));
        }
        if (!Handshake.isGreeting(greeting)) {
            throw unexpected("'" + Printable.of(greeting) + "', which is not TicketLock's greeting");
        }
        ByteBuffer out = ByteBuffer.allocate(Protocol.MAX_FRAME_BYTES);
        Handshake.writeLine(out, Handshake.answer(greeting, token));
        out.flip();
        while (!transport.write(out)) {
            await(key, transport);
        }
        while (!ReplyFrames.read(in, this)) {
            receive(transport, key);
        }
    }

    private void receive(Transport transport, SelectionKey key) throws IOException {
        int before = in.compact().position();
        try {
            transport.read(in);
        } catch (IOException e) {
            // The last words before a close say why. The next read fails again.
            if (in.position() == before) {
                throw e;
            }
        }
        if (in.flip().limit() == before) {
            await(key, transport);
        }
    }

    private void await(SelectionKey key, Transport transport) throws IOException {
        await(key, transport.needsRoom ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
    }

    private void await(SelectionKey key, int operation) throws IOException {
        long left = timeoutNanos - (System.nanoTime() - startedAt);
        if (left <= 0) {
            throw new SocketTimeoutException((operation == SelectionKey.OP_CONNECT ? "no connection" : "no handshake")
                    + " within " + Durations.describe(timeoutNanos));
        }
        key.interestOps(operation).selector().select(ready -> {}, left / Durations.MILLISECOND + 1);
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("the client is closing");
        }
    }

    @Override
    public void open(long connection) {
        connectionId = connection;
    }

    @Override
    public void moved(String address) throws MalformedFrameException {
        try {
            leader = address.isEmpty() ? null : Address.parse(address, Protocol.DEFAULT_PORT);
        } catch (IllegalArgumentException e) {
            throw unexpected("a redirect to '" + Printable.of(address) + "', which is not an address");
        }
    }

    @Override
    public void error(String reason) throws MalformedFrameException {
        if (reason.equals(WireError.AUTH_FAILED.reason())) {
            throw new LockAuthenticationException("The server " + server
                    + (token == null ? " requires an auth token" : " refused the auth token")
                    + ". Give the client a token that the server has");
        }
        super.error(reason);
    }

    private static <T> @Nullable T ask(@Nullable Supplier<T> supplier, String what) {
        try {
            return supplier == null ? null : Objects.requireNonNull(supplier.get(), "the supplier returned null");
        } catch (RuntimeException e) {
            throw new LockAuthenticationException("The client could not get its " + what + ": " + Printable.of(e), e);
        }
    }
}
