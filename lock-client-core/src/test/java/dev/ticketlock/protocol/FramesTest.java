package dev.ticketlock.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class FramesTest {
    private static final LockKey KEY = LockKey.of("k");

    /** The number 10, whose last byte is a newline. */
    private static final String TEN = "\0\0\0\0\0\0\0\n";

    private static final String ONE = "\0\0\0\0\0\0\0\1";
    private static final String ZERO = "\0".repeat(8);

    private static String written(Consumer<ByteBuffer> frames) {
        ByteBuffer out = ByteBuffer.allocate(1024);
        frames.accept(out);
        return ISO_8859_1.decode(out.flip()).toString();
    }

    private static void assertParses(FrameLog.Parser parser, String stream, String... frames) {
        for (int chunk = 1; chunk <= stream.length(); chunk++) {
            assertThat(FrameLog.parse(parser, stream.getBytes(ISO_8859_1), chunk))
                    .as("in chunks of %d", chunk)
                    .containsExactly(frames);
        }
    }

    @Test
    void requestsHaveTheDocumentedBytes() {
        String stream = written(out -> {
            RequestFrames.extraKey(out, KEY);
            RequestFrames.acquire(out, 255, 10, 10, KEY);
            RequestFrames.release(out, 10, KEY);
            RequestFrames.probe(out, 10);
            RequestFrames.withdraw(out, 1, 10, KEY);
        });
        assertThat(stream).isEqualTo("Kk\nA\u00ff\n" + TEN + "k\nR" + TEN + "k\nP" + TEN + "\nW" + ONE + TEN + "k\n");
        assertParses(RequestFrames::read, "\n\n" + stream, "K k", "A 255 10 10 k", "R 10 k", "P 10", "W 1 10 k");
    }

    @Test
    void repliesHaveTheDocumentedBytes() {
        String stream = written(out -> {
            ReplyFrames.open(out, 10);
            ReplyFrames.moved(out, "h:1");
            ReplyFrames.granted(out, 1, 10, KEY);
            ReplyFrames.timedOut(out, 10, KEY);
            ReplyFrames.busy(out, 10, KEY);
            ReplyFrames.released(out, 10, KEY, true);
            ReplyFrames.released(out, 10, KEY, false);
            ReplyFrames.probed(out, 10);
            ReplyFrames.withdrawn(out, 10, KEY);
            ReplyFrames.error(out, WireError.BAD_KEY);
        });
        assertThat(stream)
                .isEqualTo("O#\nMh:1\nA!#k\nT#k\nB#k\nR#k\nN#k\nP#\nW#k\nEbad_key\n"
                        .replace("#", TEN)
                        .replace("!", ONE));
        String[] frames = "O 10,M h:1,A 1 10,T 10,B 10,R 10,N 10,P 10,W 10,E bad_key".split(",");
        assertParses(ReplyFrames::read, stream, frames);
    }

    @Test
    void aBadKeyKeepsTheStreamInStep() {
        assertParses(RequestFrames::read, "Ka b\nK\nK\u00ff\nKk\n", "K null", "K null", "K null", "K k");
    }

    @Test
    void malformedFramesEndTheStream() {
        for (String request : List.of("Z", "A\1\1" + ZERO + "k\n", "W" + ONE + ZERO + "k\n", "P" + ONE + "x\n")) {
            assertParses(RequestFrames::read, request + "Kk\n", "bad_request");
        }
        for (String reply : List.of("K", "O" + ZERO + "\n", "A" + ZERO + ONE + "k\n")) {
            assertParses(ReplyFrames::read, reply + "M\n", "bad_request");
        }
    }

    @Test
    void aFrameMayTake192BytesAndNoMore() {
        String tail = "x".repeat(190);
        assertParses(ReplyFrames::read, "M" + tail + "\n", "M " + tail);
        assertParses(ReplyFrames::read, "M" + tail + "x\n", "too_long");
        assertThat(written(out -> ReplyFrames.moved(out, tail + "x"))).isEqualTo("M\n");
    }
}
