package dev.ticketlock.protocol;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The frames that go to the server. A writer needs {@link Protocol#MAX_FRAME_BYTES} of room. */
public final class RequestFrames {
    private RequestFrames() {}

    /** Receives whole frames. A key is null when it breaks the key rule. */
    public interface Handler {
        void acquire(int waitSeconds, int leaseSeconds, long owner, @Nullable LockKey key);

        void extraKey(@Nullable LockKey key) throws MalformedFrameException;

        void release(long token, @Nullable LockKey key) throws MalformedFrameException;

        void probe(long id) throws MalformedFrameException;

        void withdraw(long connection, long owner, @Nullable LockKey key) throws MalformedFrameException;
    }

    public static void acquire(ByteBuffer out, int waitSeconds, int leaseSeconds, long owner, LockKey key) {
        out.put((byte) 'A').put((byte) waitSeconds).put((byte) leaseSeconds).putLong(owner);
        Framing.endWith(out, key);
    }

    public static void extraKey(ByteBuffer out, LockKey key) {
        Framing.endWith(out.put((byte) 'K'), key);
    }

    public static void release(ByteBuffer out, long token, LockKey key) {
        Framing.endWith(out.put((byte) 'R').putLong(token), key);
    }

    public static void probe(ByteBuffer out, long id) {
        out.put((byte) 'P').putLong(id).put(Framing.NEWLINE);
    }

    public static void withdraw(ByteBuffer out, long connection, long owner, LockKey key) {
        Framing.endWith(out.put((byte) 'W').putLong(connection).putLong(owner), key);
    }

    /** Consumes one frame and hands it over, or returns false if the buffer holds no whole frame. */
    public static boolean read(ByteBuffer in, Handler handler) throws MalformedFrameException {
        if (!Framing.atFrame(in)) {
            return false;
        }
        byte op = in.get(in.position());
        int header = in.position() + 1;
        int tail = header + headerBytes(op);
        int end = Framing.findEnd(in, tail);
        if (end == Framing.INCOMPLETE) {
            return false;
        }
        in.position(end + 1);
        if (op == 'P') {
            if (end != tail) {
                throw Framing.badRequest("a probe has a tail");
            }
            handler.probe(in.getLong(header));
            return true;
        }
        LockKey key = LockKey.read(in, tail, end - tail);
        switch (op) {
            case 'A' -> handler.acquire(in.get(header) & 0xFF, in.get(header + 1) & 0xFF, owner(in, header + 2), key);
            case 'R' -> handler.release(in.getLong(header), key);
            case 'W' -> handler.withdraw(in.getLong(header), owner(in, header + 8), key);
            default -> handler.extraKey(key);
        }
        return true;
    }

    private static int headerBytes(byte op) throws MalformedFrameException {
        return switch (op) {
            case 'K' -> 0;
            case 'R', 'P' -> 8;
            case 'A' -> 10;
            case 'W' -> 16;
            default -> throw Framing.unknownOp(op);
        };
    }

    private static long owner(ByteBuffer in, int index) throws MalformedFrameException {
        long owner = in.getLong(index);
        if (owner == 0) {
            throw Framing.badRequest("the owner is 0");
        }
        return owner;
    }
}
