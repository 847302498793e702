package dev.ticketlock.standalone.raft;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;

/** A connection between two members, for one thread at a time. The end that opened it asks, and the other answers. */
final class PeerLink implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 * 1024;

    private final TimedChannel channel;
    private final DataInputStream in;
    private final DataOutputStream out;
    private final Greeting remote;

    /** Exchanges greetings over {@code socket}, which is the channel's own or TLS on top of it. */
    PeerLink(TimedChannel channel, Socket socket, Greeting local) throws IOException {
        this.channel = channel;
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES));
        local.writeTo(out);
        out.flush();
        remote = Greeting.readFrom(in);
    }

    Greeting remote() {
        return remote;
    }

    /** Closes the link after this time, unless more is allowed before. */
    void allow(Duration time) {
        channel.allow(time);
    }

    boolean isOpen() {
        return channel.channel().isOpen();
    }

    void send(PeerMessage message) throws IOException {
        message.writeTo(out);
        out.flush();
    }

    PeerMessage receive() throws IOException {
        return PeerMessage.readFrom(in);
    }

    PeerMessage call(PeerMessage request, Duration timeout) throws IOException {
        allow(timeout);
        send(request);
        return receive();
    }

    @Override
    public void close() {
        channel.close();
    }
}
