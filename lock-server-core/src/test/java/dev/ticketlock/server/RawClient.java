package dev.ticketlock.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Speaks the wire one frame at a time, and does nothing by itself. */
public final class RawClient extends RawSocket {
    private long id;
    private long lastProbe;

    /** Connects without a handshake. */
    public RawClient(Socket unconnected, int port) throws IOException {
        super(unconnected, port);
    }

    /** Connects to a server without an auth token, and expects {@code O}. */
    public static RawClient open(int port) throws IOException {
        return open(new Socket(), port);
    }

    public static RawClient open(Socket unconnected, int port) throws IOException {
        RawClient client = new RawClient(unconnected, port);
        assertThat(client.handshake("").op()).isEqualTo('O');
        return client;
    }

    /** Answers the greeting with this auth token, if it is not empty, and returns the server's verdict. */
    public Frame handshake(String authToken) throws IOException {
        String greeting = readLine();
        send(authToken.isEmpty() ? "" : sign(greeting, authToken), "\n");
        Frame verdict = read();
        id = verdict.number();
        return verdict;
    }

    public static String sign(String greeting, String authToken) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(authToken.getBytes(UTF_8), "HmacSHA256"));
            return Base64.getUrlEncoder().withoutPadding().encodeToString(mac.doFinal(greeting.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The connection id from the server's {@code O}. */
    public long id() {
        return id;
    }

    public Frame read() throws IOException {
        char op = (char) in.readUnsignedByte();
        long token = op == 'A' ? in.readLong() : 0;
        long number = op == 'E' || op == 'M' ? 0 : in.readLong();
        return new Frame(op, token, number, readLine());
    }

    public String readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int b = in.readUnsignedByte(); b != '\n'; b = in.readUnsignedByte()) {
            line.write(b);
        }
        return line.toString(UTF_8);
    }

    public Frame ask(Object... parts) throws IOException {
        send(parts);
        return read();
    }

    /** Takes free keys for a minute, and returns the token. */
    public long take(long owner, String... keys) throws IOException {
        send(Frame.acquire(0, 60, owner, keys));
        return expectGrant(owner, keys[keys.length - 1]);
    }

    /** Asks for keys that are taken, and returns once the server has queued the request. */
    public void queue(long owner, String... keys) throws IOException {
        send(Frame.acquire(60, 60, owner, keys));
        expectNothing();
    }

    public void release(long token, String key) throws IOException {
        assertThat(ask(Frame.release(token, key))).isEqualTo(Frame.of('R', token, key));
    }

    public long expectGrant(long owner, String key) throws IOException {
        Frame reply = read();
        assertThat(reply).isEqualTo(new Frame('A', reply.token(), owner, key));
        assertThat(reply.token()).isPositive();
        return reply.token();
    }

    /** Replies leave in log order, so a probe's echo proves that no other reply is on its way. */
    public void expectNothing() throws IOException {
        assertThat(ask(Frame.probe(++lastProbe))).isEqualTo(Frame.of('P', lastProbe, ""));
    }

    public void expectErrorAndClose(String reason) throws IOException {
        assertThat(read()).isEqualTo(Frame.error(reason));
        assertThat(isClosedByServer()).isTrue();
    }

    /** Whether an attempt without waiting finds the key taken. A free key is given straight back. */
    public boolean findsTaken(String key) throws IOException {
        Frame reply = ask(Frame.acquire(0, 1, Long.MAX_VALUE - ++lastProbe, key));
        assertThat(reply.op()).isIn('A', 'T');
        if (reply.op() == 'A') {
            release(reply.token(), key);
        }
        return reply.op() == 'T';
    }
}
