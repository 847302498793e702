package dev.ticketlock.verification.faults.load;

import dev.ticketlock.protocol.Handshake;
import dev.ticketlock.protocol.MalformedFrameException;
import dev.ticketlock.protocol.ReplyFrames;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/** A blocking connection that speaks frames, with none of the library's retries and withdrawals. */
final class WireConnection implements AutoCloseable {
    private static final int BUFFER_BYTES = 4_096;
    private static final int HANDSHAKE_MILLIS = 500;
    private static final int REPLY_MILLIS = 3_000;

    private final Socket socket;
    private final ByteBuffer received = ByteBuffer.allocate(BUFFER_BYTES).flip();
    private final Replies replies = new Replies();
    private long id;

    /** A frame's op, with the owner or token that names its request, and the token of a grant. */
    record Reply(char op, long request, long token) {}

    private WireConnection(Socket socket) {
        this.socket = socket;
    }

    /** Throws unless the server at this loopback port takes requests. */
    static WireConnection open(int port) throws IOException {
        WireConnection connection = new WireConnection(new Socket(InetAddress.getLoopbackAddress(), port));
        try {
            connection.shakeHands();
            return connection;
        } catch (IOException refused) {
            connection.close();
            throw refused;
        }
    }

    long id() {
        return id;
    }

    void send(Consumer<ByteBuffer> frames) throws IOException {
        ByteBuffer out = ByteBuffer.allocate(BUFFER_BYTES);
        frames.accept(out);
        socket.getOutputStream().write(out.array(), 0, out.position());
    }

    Reply receive() throws IOException {
        try {
            while (!ReplyFrames.read(received, replies)) {
                fill();
            }
        } catch (MalformedFrameException e) {
            throw new IllegalStateException("The server sent a malformed frame", e);
        }
        return replies.read.remove();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void shakeHands() throws IOException {
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(HANDSHAKE_MILLIS);
        try {
            while (Handshake.readLine(received) == null) {
                fill();
            }
        } catch (MalformedFrameException e) {
            throw new IllegalStateException("The server sent a malformed greeting", e);
        }
        send(out -> Handshake.writeLine(out, ""));
        Reply first = receive();
        if (first.op() != 'O') {
            throw new IOException("Not the leader");
        }
        id = first.request();
        socket.setSoTimeout(REPLY_MILLIS);
    }

    private void fill() throws IOException {
        received.compact();
        int count = socket.getInputStream().read(received.array(), received.position(), received.remaining());
        if (count < 0) {
            throw new EOFException();
        }
        received.position(received.position() + count).flip();
    }

    private static final class Replies implements ReplyFrames.Handler {
        final Queue<Reply> read = new ArrayDeque<>();

        @Override
        public void open(long connection) {
            read.add(new Reply('O', connection, 0));
        }

        @Override
        public void moved(String leader) {
            read.add(new Reply('M', 0, 0));
        }

        @Override
        public void granted(long token, long owner) {
            read.add(new Reply('A', owner, token));
        }

        @Override
        public void timedOut(long owner) {
            read.add(new Reply('T', owner, 0));
        }

        @Override
        public void busy(long owner) {
            read.add(new Reply('B', owner, 0));
        }

        @Override
        public void released(long token, boolean wasHeld) {
            read.add(new Reply(wasHeld ? 'R' : 'N', token, 0));
        }

        @Override
        public void probed(long id) {
            throw new IllegalStateException("The server echoed a probe that was never sent");
        }

        @Override
        public void withdrawn(long owner) {
            throw new IllegalStateException("The server confirmed a withdrawal that was never sent");
        }

        @Override
        public void error(String reason) {
            throw new IllegalStateException("The server answered a correct request with " + reason);
        }
    }
}
