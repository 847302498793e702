package dev.ticketlock.protocol;

import java.util.List;

/** Any bytes give frames or one protocol error, and the same ones however the stream is cut up. */
public final class ReplyFuzzer {
    private ReplyFuzzer() {}

    public static void fuzzerTestOneInput(byte[] stream) {
        if (stream.length == 0) {
            return;
        }
        List<String> whole = FrameLog.parse(ReplyFrames::read, stream, stream.length);
        List<String> pieces = FrameLog.parse(ReplyFrames::read, stream, 1 + (stream[stream.length - 1] & 31));
        if (!pieces.equals(whole)) {
            throw new AssertionError("Whole: " + whole + ", in pieces: " + pieces);
        }
    }
}
