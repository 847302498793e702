package dev.ticketlock.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** Finds where frames and lines end. */
final class Framing {
    static final byte NEWLINE = '\n';
    static final int INCOMPLETE = -1;

    private Framing() {}

    /** Skips the lone newlines that may stand between frames, and says whether a frame starts here. */
    static boolean atFrame(ByteBuffer in) {
        while (in.hasRemaining() && in.get(in.position()) == NEWLINE) {
            in.get();
        }
        return in.hasRemaining();
    }

    /** The index of the newline that ends what starts at the position. Header bytes may look like one. */
    static int findEnd(ByteBuffer in, int tailStart) throws MalformedFrameException {
        int limit = Math.min(in.limit(), in.position() + Protocol.MAX_FRAME_BYTES);
        for (int i = tailStart; i < limit; i++) {
            if (in.get(i) == NEWLINE) {
                return i;
            }
        }
        if (in.remaining() >= Protocol.MAX_FRAME_BYTES) {
            throw new MalformedFrameException(
                    WireError.TOO_LONG, "no newline in " + Protocol.MAX_FRAME_BYTES + " bytes");
        }
        return INCOMPLETE;
    }

    static String text(ByteBuffer in, int start, int end) {
        return UTF_8.decode(in.slice(start, end - start)).toString();
    }

    static void endWith(ByteBuffer out, LockKey key) {
        key.writeTo(out);
        out.put(NEWLINE);
    }

    static MalformedFrameException badRequest(String problem) {
        return new MalformedFrameException(WireError.BAD_REQUEST, problem);
    }

    static MalformedFrameException unknownOp(byte op) {
        return badRequest(String.format("unknown op 0x%02x", op));
    }
}
