package dev.ticketlock.server.front;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.server.table.Command;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.function.Consumer;
import java.util.function.Function;

/** What a {@link Codec} can do with its connection. All of it runs on the event loop. */
public interface Session {
    /** Random and never 0. */
    long id();

    Role role();

    SecureRandom random();

    /** Whether the answer is the expected one for any auth token, or the server has none. Compares in constant time. */
    boolean authenticate(byte[] answer, Function<AuthToken, byte[]> expected);

    /** The handshake is over. */
    void open();

    /** Passes a request on to admission and the log. Only while the role is serving. */
    void submit(Command.Request request);

    /**
     * Asks for room to keep one key of a request that is not yet whole. It counts as an acquire in progress until
     * {@link #dropKeptKeys}.
     */
    boolean keepKey();

    void dropKeptKeys();

    /** Sends a frame of at most 192 bytes that does not come from the log. */
    void send(Consumer<ByteBuffer> frame);

    /** Reads no more, sends what is queued, and closes. */
    void close();
}
