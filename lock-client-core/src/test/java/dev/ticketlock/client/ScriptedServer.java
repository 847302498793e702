package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.testing.LoopbackListener;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;

/** A server that does only what a test tells it to. */
final class ScriptedServer implements AutoCloseable {
    static final int PATIENCE_SECONDS = 20;

    final AtomicInteger accepted = new AtomicInteger();

    private final LoopbackListener listener = new LoopbackListener();
    private final BlockingQueue<Peer> peers = new LinkedBlockingQueue<>();
    private volatile Consumer<Peer> opening = Peer::open;
    private volatile SSLContext tls;

    ScriptedServer() {
        listener.start(this::serve);
    }

    String address() {
        return listener.address();
    }

    /** What it does with each new connection, before the test gets it from {@link #next}. */
    void onConnect(Consumer<Peer> script) {
        opening = script;
    }

    /** Leaves the handshake to the test. */
    void stall() {
        onConnect(peer -> {});
    }

    void useTls(SSLContext context) {
        tls = context;
    }

    Peer next() {
        return take(peers, "a connection");
    }

    @Override
    public void close() {
        listener.close();
    }

    static <T> T take(BlockingQueue<T> queue, String what) {
        try {
            T item = queue.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
            assertThat(item).as(what).isNotNull();
            return item;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private void serve(Socket socket) throws IOException, InterruptedException {
        Socket stream = tls == null ? socket : tls.getSocketFactory().createSocket(socket, null, true);
        Peer peer = new Peer(stream, 1000 + accepted.incrementAndGet());
        opening.accept(peer);
        peers.add(peer);
        peer.readUntilClosed();
    }
}
