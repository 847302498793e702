package dev.ticketlock.testing;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** A TCP proxy on loopback that fails on command. Any thread may give the commands. */
public final class FaultyProxy implements AutoCloseable {
    private final LoopbackListener listener = new LoopbackListener();
    private final AtomicInteger accepted = new AtomicInteger();
    private volatile int targetPort;
    private volatile int silencedUpTo;
    private volatile boolean refusing;
    private volatile boolean holdingRequests;
    private volatile boolean holdingReplies;
    private volatile long delayMillis;
    private volatile int chunkBytes = Integer.MAX_VALUE;

    /** Forwards to this port on 127.0.0.1. */
    public FaultyProxy(int targetPort) {
        this.targetPort = targetPort;
        listener.start(this::serve);
    }

    public int port() {
        return listener.port();
    }

    public String address() {
        return listener.address();
    }

    /** How many connections were forwarded so far. */
    public int connections() {
        return accepted.get();
    }

    /** New connections go to this port. */
    public void retarget(int port) {
        targetPort = port;
    }

    /** Closes the present connections on both sides. Bytes that were held back are lost. */
    public void cut() {
        listener.closeConnections();
    }

    /** While on, new connections are closed at once. */
    public void refuse(boolean on) {
        refusing = on;
    }

    /** The present connections carry nothing more, not even a close, as when a NAT forgets them. New ones work. */
    public void silence() {
        silencedUpTo = accepted.get();
    }

    /** While on, nothing reaches the server, on any connection; it does afterwards. */
    public void holdRequests(boolean on) {
        holdingRequests = on;
    }

    /** While on, nothing reaches the client, on any connection; it does afterwards. */
    public void holdReplies(boolean on) {
        holdingReplies = on;
    }

    /** Waits this long before it passes on what it has read, in each direction. */
    public void delay(Duration delay) {
        delayMillis = delay.toMillis();
    }

    /** Passes on at most this many bytes with one write. */
    public void fragment(int bytes) {
        chunkBytes = bytes;
    }

    @Override
    public void close() {
        listener.close();
    }

    private void serve(Socket client) throws IOException, InterruptedException {
        if (refusing) {
            return;
        }
        int number = accepted.incrementAndGet();
        try (Socket server = new Socket("127.0.0.1", targetPort)) {
            server.setTcpNoDelay(true);
            LoopbackListener.background(client, () -> pump(server, client, client, number));
            pump(client, server, client, number);
        }
    }

    private void pump(Socket from, Socket to, Socket client, int number) throws IOException, InterruptedException {
        byte[] buffer = new byte[16 * 1024];
        InputStream in = from.getInputStream();
        int length;
        do {
            length = in.read(buffer);
            if (delayMillis > 0) {
                Thread.sleep(delayMillis);
            }
            while (!client.isClosed() && isHeld(from == client, number)) {
                Thread.sleep(2);
            }
            for (int offset = 0, chunk; offset < length && !client.isClosed(); offset += chunk) {
                chunk = Math.min(chunkBytes, length - offset);
                to.getOutputStream().write(buffer, offset, chunk);
            }
        } while (length >= 0);
    }

    private boolean isHeld(boolean isRequest, int number) {
        return number <= silencedUpTo || (isRequest ? holdingRequests : holdingReplies);
    }
}
