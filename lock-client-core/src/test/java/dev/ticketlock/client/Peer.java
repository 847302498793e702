package dev.ticketlock.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.protocol.ReplyFrames;
import dev.ticketlock.protocol.RequestFrames;
import dev.ticketlock.testing.LoopbackListener;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** The server's end of one scripted connection. Probes are kept apart from the other requests. */
final class Peer implements RequestFrames.Handler {
    static final String GREETING = "TICKETLOCK/1 AAAAAAAAAAAAAAAAAAAAAA";

    /** The number is the owner of an acquire or a withdrawal, or the token of a release. */
    record Request(char op, LockKey key, long number, int waitSeconds, int leaseSeconds, long connection) {}

    private static final Request END = new Request('$', null, 0, 0, 0, 0);

    final long id;
    final BlockingQueue<Long> probes = new LinkedBlockingQueue<>();
    final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
    volatile boolean echoing = true;

    private final Socket socket;
    private final CountDownLatch mayRead = new CountDownLatch(1);

    Peer(Socket socket, long id) {
        this.socket = socket;
        this.id = id;
    }

    /** Sends the greeting, and returns the client's answer. */
    String greet() {
        sendText(GREETING + "\n");
        StringBuilder answer = new StringBuilder();
        try {
            for (int c; (c = socket.getInputStream().read()) > '\n'; ) {
                answer.append((char) c);
            }
        } catch (IOException e) {
            close();
        }
        return answer.toString();
    }

    void open() {
        greet();
        accept();
    }

    void accept() {
        acceptWithoutReading();
        mayRead.countDown();
    }

    void acceptWithoutReading() {
        send(out -> ReplyFrames.open(out, id));
    }

    void turnAway(String frame) {
        greet();
        sendText(frame + "\n");
        close();
    }

    Request expect(char op) {
        Request request = ScriptedServer.take(requests, "request " + op);
        assertThat(request.op()).as("op of %s", request).isEqualTo(op);
        return request;
    }

    void expectClose() {
        expect(END.op());
    }

    long expectProbe() {
        return ScriptedServer.take(probes, "a probe");
    }

    void grant(Request acquire, long token) {
        send(out -> ReplyFrames.granted(out, token, acquire.number(), acquire.key()));
    }

    void timeOut(Request acquire) {
        send(out -> ReplyFrames.timedOut(out, acquire.number(), acquire.key()));
    }

    void refuse(Request acquire) {
        send(out -> ReplyFrames.busy(out, acquire.number(), acquire.key()));
    }

    void confirm(Request request) {
        send(out -> {
            if (request.op() == 'W') {
                ReplyFrames.withdrawn(out, request.number(), request.key());
            } else {
                ReplyFrames.released(out, request.number(), request.key(), true);
            }
        });
    }

    void deny(Request release) {
        send(out -> ReplyFrames.released(out, release.number(), release.key(), false));
    }

    void echo(long probe) {
        send(out -> ReplyFrames.probed(out, probe));
    }

    void sendText(String text) {
        send(out -> out.put(text.getBytes(UTF_8)));
    }

    synchronized void send(Consumer<ByteBuffer> frames) {
        ByteBuffer out = ByteBuffer.allocate(1024);
        frames.accept(out);
        try {
            socket.getOutputStream().write(out.array(), 0, out.position());
        } catch (IOException e) {
            close();
        }
    }

    void close() {
        LoopbackListener.close(socket);
        mayRead.countDown();
    }

    void stopSending() throws IOException {
        echoing = false;
        socket.shutdownOutput();
    }

    /** Starts to read, and counts the whole acquires up to the end of the connection. */
    int countAcquires() {
        mayRead.countDown();
        int count = 0;
        for (Request request; (request = ScriptedServer.take(requests, "the end")) != END; ) {
            count += request.op() == 'A' ? 1 : 0;
        }
        return count;
    }

    void readUntilClosed() throws IOException, InterruptedException {
        mayRead.await();
        ByteBuffer in = ByteBuffer.allocate(64 * 1024);
        try {
            for (int n; (n = socket.getInputStream().read(in.array(), in.position(), in.remaining())) > 0; ) {
                in.position(in.position() + n).flip();
                for (boolean whole = true; whole; ) {
                    whole = RequestFrames.read(in, this);
                }
                in.compact();
            }
        } finally {
            requests.add(END);
        }
    }

    @Override
    public void acquire(int waitSeconds, int leaseSeconds, long owner, LockKey key) {
        requests.add(new Request('A', key, owner, waitSeconds, leaseSeconds, id));
    }

    @Override
    public void extraKey(LockKey key) {
        requests.add(new Request('K', key, 0, 0, 0, id));
    }

    @Override
    public void release(long token, LockKey key) {
        requests.add(new Request('R', key, token, 0, 0, id));
    }

    @Override
    public void withdraw(long connection, long owner, LockKey key) {
        requests.add(new Request('W', key, owner, 0, 0, connection));
    }

    @Override
    public void probe(long probe) {
        if (echoing) {
            echo(probe);
        }
        probes.add(probe);
    }
}
