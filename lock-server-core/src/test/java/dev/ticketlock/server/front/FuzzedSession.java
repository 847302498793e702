package dev.ticketlock.server.front;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.Reply;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs any bytes through a codec and a table. The codec must not throw, keep more than one read's worth of input, let
 * a bad field through, or answer differently when the same bytes come in other pieces.
 */
public final class FuzzedSession implements Session {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final LockTable table = new LockTable();
    private final Codec codec;
    private boolean closed;

    private FuzzedSession(Wire wire) {
        codec = wire.newCodec(this);
        codec.greet();
        // The greeting is random.
        output.reset();
    }

    /** The first byte chooses the size of the pieces; the rest is what the client sends. */
    public static void check(Wire wire, byte[] data) {
        if (data.length > 0) {
            byte[] input = Arrays.copyOfRange(data, 1, data.length);
            byte[] whole = new FuzzedSession(wire).feed(input, Front.READ_BUFFER_BYTES);
            byte[] split = new FuzzedSession(wire).feed(input, 1 + (data[0] & 0x1F));
            require(Arrays.equals(whole, split), "the answer depends on how the input was split");
        }
    }

    private byte[] feed(byte[] input, int pieceBytes) {
        ByteBuffer in = ByteBuffer.allocate(2 * Front.READ_BUFFER_BYTES);
        for (int start = 0; start < input.length && !closed; start += pieceBytes) {
            in.put(input, start, Math.min(pieceBytes, input.length - start)).flip();
            boolean progress = true;
            while (progress && !closed) {
                int before = in.position();
                progress = codec.read(in);
                require(!progress || in.position() > before, "a frame of no bytes");
            }
            require(closed || in.remaining() < Front.READ_BUFFER_BYTES, "a frame without a bound");
            in.compact();
        }
        return output.toByteArray();
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(otherwise);
        }
    }

    @Override
    public void submit(Command.Request request) {
        if (request instanceof Command.Acquire acquire) {
            List<LockKey> set = acquire.set();
            require(acquire.owner() != 0 && acquire.leaseSeconds() >= 1 && acquire.leaseSeconds() <= 250, "bad field");
            require(LockKey.of(acquire.key().toString()).equals(acquire.key()), "bad key");
            require(
                    set.size() <= 256
                            && set.equals(set.stream().distinct().sorted().toList()),
                    "bad set");
            require(set.isEmpty() || set.contains(acquire.key()), "the set lacks its own key");
        }
        table.apply(request, 0, reply -> {
            if (reply.outcome() != Reply.Outcome.CANCELLED) {
                send(out -> codec.write(reply, out));
            }
        });
    }

    @Override
    public void send(Consumer<ByteBuffer> frame) {
        ByteBuffer out = ByteBuffer.allocate(Protocol.MAX_FRAME_BYTES);
        frame.accept(out);
        output.write(out.array(), 0, out.position());
    }

    @Override
    public long id() {
        return 1;
    }

    @Override
    public Role role() {
        return Role.SERVING;
    }

    @Override
    public SecureRandom random() {
        return RANDOM;
    }

    @Override
    public boolean authenticate(byte[] answer, Function<AuthToken, byte[]> expected) {
        return true;
    }

    @Override
    public void open() {}

    @Override
    public boolean keepKey() {
        return true;
    }

    @Override
    public void dropKeptKeys() {}

    @Override
    public void close() {
        closed = true;
    }
}
