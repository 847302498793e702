package dev.ticketlock.standalone.ticketing;

import static dev.ticketlock.server.Frame.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.server.RawSocket;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Stream;

/** Speaks the second wire one frame at a time. */
final class TicketingClient extends RawSocket {
    static final String SECRET = "the-secret-of-both-wires";
    static final byte[] SINGLE_IDENTITY =
            HexFormat.of().parseHex("ff4d4698ae53ede382f96885dadeba243d2d124ded967b336908d00399c87b97");

    TicketingClient(Socket unconnected, int port) throws IOException {
        super(unconnected, port);
    }

    /** Connects to a single node and expects to be accepted. */
    static TicketingClient open(Socket unconnected, int port) throws IOException {
        TicketingClient client = new TicketingClient(unconnected, port);
        assertThat(client.handshake(0, 255, SINGLE_IDENTITY, SECRET)).isEqualTo(1);
        return client;
    }

    /** Checks the hello's mode and slot, answers it, and returns the server's verdict. */
    int handshake(int mode, int slot, byte[] identity, String secret) throws IOException {
        byte[] hello = in.readNBytes(28);
        assertThat(hello).startsWith(bytes("TCKCLI3\0", (short) 3, (byte) mode, (byte) slot));
        byte[] nonce = Arrays.copyOfRange(hello, 12, 28);
        send((Object) AuthToken.of(secret)
                .sign(bytes("TCK/CLIENT/AUTH3", (short) 3, (byte) mode, identity, (byte) slot, nonce)));
        return in.read();
    }

    static byte[] frame(char op, Object... body) {
        byte[] joined = bytes(body);
        return bytes(op, (short) joined.length, joined);
    }

    static byte[] acquire(long id, int waitSeconds, String key) {
        return frame('A', id, (byte) waitSeconds, (byte) 60, key);
    }

    static byte[] list(String... keys) {
        Object[] entries =
                Stream.of(keys).map(key -> bytes((byte) bytes(key).length, key)).toArray();
        return bytes((byte) keys.length, bytes(entries));
    }

    void expect(char op, Object... body) throws IOException {
        byte[] expected = frame(op, body);
        assertThat(in.readNBytes(expected.length)).isEqualTo(expected);
    }

    /** Returns the token. */
    long expectGrant(char op, long id) throws IOException {
        assertThat(in.readNBytes(11)).isEqualTo(bytes(op, (short) 16, id));
        return ByteBuffer.wrap(in.readNBytes(8)).getLong();
    }

    /** This wire has no probe, but a release that holds nothing is answered in order too. */
    void expectNothing() throws IOException {
        send((Object) frame('R', -1L, 1L, "nothing"));
        expect('N', -1L);
    }
}
