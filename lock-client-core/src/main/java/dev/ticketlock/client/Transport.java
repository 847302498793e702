package dev.ticketlock.client;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves bytes without ever blocking. That is also what keeps an interrupt harmless: the JDK closes a channel on
 * interrupt only in blocking mode.
 */
sealed class Transport permits TlsTransport {
    private static final Logger log = LoggerFactory.getLogger(Transport.class);

    final SocketChannel socket;

    /** Whether the last call stopped for lack of room in the socket, which under TLS even a read can. */
    boolean needsRoom;

    Transport(SocketChannel socket) {
        this.socket = socket;
    }

    /** A direct buffer spares each calling thread a copy, and a cached native buffer of its own. */
    ByteBuffer newBuffer(int bytes) {
        return ByteBuffer.allocateDirect(bytes);
    }

    /** Reads all that has arrived, or fills the buffer. It may have read something even when it throws. */
    void read(ByteBuffer in) throws IOException {
        if (socket.read(in) < 0) {
            throw closedByServer();
        }
    }

    /** Says whether everything has left. Bytes beyond the buffer's position have certainly not. */
    boolean write(ByteBuffer out) throws IOException {
        socket.write(out);
        needsRoom = out.hasRemaining();
        return !needsRoom;
    }

    final void close() {
        try (socket) {
            // Closing takes effect only at the selector's next round, and the server should know now.
            socket.shutdownOutput();
        } catch (IOException e) {
            log.trace("The socket was broken already", e);
        }
    }

    static EOFException closedByServer() {
        return new EOFException("the server closed the connection");
    }
}
