package dev.ticketlock.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** The frames that go to the client. A writer needs {@link Protocol#MAX_FRAME_BYTES} of room. */
public final class ReplyFrames {
    private ReplyFrames() {}

    /** Receives whole frames. An owner or a token already names the request, so the echoed key is skipped. */
    public interface Handler {
        void open(long connection) throws MalformedFrameException;

        /** The leader is a {@code host:port}, or empty. */
        void moved(String leader) throws MalformedFrameException;

        void granted(long token, long owner) throws MalformedFrameException;

        void timedOut(long owner) throws MalformedFrameException;

        void busy(long owner) throws MalformedFrameException;

        void released(long token, boolean wasHeld) throws MalformedFrameException;

        void probed(long id) throws MalformedFrameException;

        void withdrawn(long owner) throws MalformedFrameException;

        void error(String reason) throws MalformedFrameException;
    }

    public static void open(ByteBuffer out, long connection) {
        out.put((byte) 'O').putLong(connection).put(Framing.NEWLINE);
    }

    /** An address that is too long for a frame is left out: the client then tries those that it knows. */
    public static void moved(ByteBuffer out, String leader) {
        byte[] address = leader.getBytes(UTF_8);
        int length = address.length + 2 <= Protocol.MAX_FRAME_BYTES ? address.length : 0;
        out.put((byte) 'M').put(address, 0, length).put(Framing.NEWLINE);
    }

    public static void granted(ByteBuffer out, long token, long owner, LockKey key) {
        Framing.endWith(out.put((byte) 'A').putLong(token).putLong(owner), key);
    }

    public static void timedOut(ByteBuffer out, long owner, LockKey key) {
        Framing.endWith(out.put((byte) 'T').putLong(owner), key);
    }

    public static void busy(ByteBuffer out, long owner, LockKey key) {
        Framing.endWith(out.put((byte) 'B').putLong(owner), key);
    }

    public static void released(ByteBuffer out, long token, LockKey key, boolean wasHeld) {
        Framing.endWith(out.put((byte) (wasHeld ? 'R' : 'N')).putLong(token), key);
    }

    public static void probed(ByteBuffer out, long id) {
        out.put((byte) 'P').putLong(id).put(Framing.NEWLINE);
    }

    public static void withdrawn(ByteBuffer out, long owner, LockKey key) {
        Framing.endWith(out.put((byte) 'W').putLong(owner), key);
    }

    public static void error(ByteBuffer out, WireError error) {
        out.put((byte) 'E').put(error.reason().getBytes(UTF_8)).put(Framing.NEWLINE);
    }

    /** Consumes one frame and hands it over, or returns false if the buffer holds no whole frame. */
    public static boolean read(ByteBuffer in, Handler handler) throws MalformedFrameException {
        if (!Framing.atFrame(in)) {
            return false;
        }
        byte op = in.get(in.position());
        int header = in.position() + 1;
        int end = Framing.findEnd(in, header + headerBytes(op));
        if (end == Framing.INCOMPLETE) {
            return false;
        }
        in.position(end + 1);
        switch (op) {
            case 'A' -> handler.granted(nonZero(in, header), in.getLong(header + 8));
            case 'R', 'N' -> handler.released(in.getLong(header), op == 'R');
            case 'T' -> handler.timedOut(in.getLong(header));
            case 'B' -> handler.busy(in.getLong(header));
            case 'P' -> handler.probed(in.getLong(header));
            case 'W' -> handler.withdrawn(in.getLong(header));
            case 'O' -> handler.open(nonZero(in, header));
            case 'M' -> handler.moved(Framing.text(in, header, end));
            default -> handler.error(Framing.text(in, header, end));
        }
        return true;
    }

    private static int headerBytes(byte op) throws MalformedFrameException {
        return switch (op) {
            case 'M', 'E' -> 0;
            case 'O', 'T', 'B', 'R', 'N', 'P', 'W' -> 8;
            case 'A' -> 16;
            default -> throw Framing.unknownOp(op);
        };
    }

    private static long nonZero(ByteBuffer in, int index) throws MalformedFrameException {
        long value = in.getLong(index);
        if (value == 0) {
            throw Framing.badRequest("a token or connection id is 0");
        }
        return value;
    }
}
