package dev.ticketlock.server;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A blocking loopback connection for tests of any wire. A read fails after 20 s. */
public class RawSocket implements AutoCloseable {
    public final Socket socket;
    public final DataInputStream in;

    public RawSocket(Socket unconnected, int port) throws IOException {
        socket = unconnected;
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 20_000);
        socket.setSoTimeout(20_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 512));
    }

    /** Sends the parts, as {@link Frame#bytes} joins them, in one write. */
    public void send(Object... parts) throws IOException {
        socket.getOutputStream().write(Frame.bytes(parts));
    }

    /** Whether the next thing to arrive is an orderly end of input. */
    public boolean isClosedByServer() throws IOException {
        return in.read() == -1;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
