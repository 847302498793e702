package dev.ticketlock.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SlowReaderTest extends ServerFixture {
    private static final String KEY = "k".repeat(128);
    private static final int FRAMES_PER_WRITE = 100;

    /** About 80 MB of replies, far more than any socket buffers. */
    private static final int WRITES = 6000;

    private RawClient slow;
    private RawClient healthy;

    @BeforeEach
    void connect() throws IOException {
        start(builder -> builder);
        Socket socket = new Socket();
        socket.setReceiveBufferSize(64 * 1024);
        slow = closeLater(RawClient.open(socket, server.port()));
        healthy = open();
    }

    /** Returns once the server answers the healthy client and no longer reads from the slow one. */
    private CompletableFuture<Void> sendUntilPaused() {
        byte[] frames = Frame.bytes(IntStream.range(0, FRAMES_PER_WRITE)
                .mapToObj(i -> Frame.release(1, KEY))
                .toArray());
        CompletableFuture<Void> sender = new CompletableFuture<>();
        new Thread(() -> {
                    try {
                        for (int i = 0; i < WRITES; i++) {
                            slow.socket.getOutputStream().write(frames);
                        }
                        sender.complete(null);
                    } catch (IOException e) {
                        sender.completeExceptionally(e);
                    }
                })
                .start();
        AtomicLong unchangedRounds = new AtomicLong();
        eventually(() -> {
            double before = answered();
            healthy.expectNothing();
            return unchangedRounds.updateAndGet(rounds -> before > 0 && answered() == before ? rounds + 1 : 0) > 40;
        });
        assertThat(answered()).isLessThan(WRITES * FRAMES_PER_WRITE / 4.0);
        return sender;
    }

    private double answered() {
        return meters.get("ticketlock.server.replies")
                .tag("outcome", "not_held")
                .functionCounter()
                .count();
    }

    @Test
    void aPausedClientThatReadsAgainLosesNothing() throws Exception {
        CompletableFuture<Void> sender = sendUntilPaused();
        slow.in.skipNBytes((long) WRITES * FRAMES_PER_WRITE * Frame.release(1, KEY).length);
        sender.get();
        slow.expectNothing();
    }

    @Test
    void oneThatDoesNotIsDroppedAndOnlyItsUnwrittenGrantIsReleased() throws Exception {
        long token = healthy.take(1, "unwritten");
        slow.take(1, "written");
        slow.queue(2, "unwritten");
        CompletableFuture<Void> sender = sendUntilPaused();
        healthy.release(token, "unwritten");
        healthy.queue(2, "unwritten");

        pass(5000);
        eventually(() -> {
            pass(10);
            return rejections("slow_reader_dropped") == 1;
        });
        healthy.expectGrant(2, "unwritten");
        assertThat(healthy.findsTaken("written")).isTrue();
        eventually(sender::isCompletedExceptionally);
    }
}
