package dev.ticketlock.server;

import static dev.ticketlock.server.Frame.acquire;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every flood stays in place while the next begins, so the heap must hold the worst of all of them together. */
@Tag("ci")
class FloodTest {
    private static final int MEGABYTE = 1 << 20;
    private static final int GOOD_LOCKS = 20;

    @AutoClose
    private final SmallHeapServer server = new SmallHeapServer();

    private final List<AutoCloseable> flooders = new ArrayList<>();
    private final List<Long> goodTokens = new ArrayList<>();
    private RawClient good;
    private long lastOwner;

    FloodTest() throws IOException {}

    @Test
    void floodsAreRefusedWhileAGoodClientCarriesOnAndTheMemoryComesBack() throws Exception {
        good = RawClient.open(server.port);
        for (int i = 0; i < GOOD_LOCKS; i++) {
            goodTokens.add(good.ask(acquire(0, 250, i + 1, "good" + i)).token());
        }
        long heapAtStart = server.ask("heap");

        floodWithAcquires();
        floodWithWaiters();
        List<RawClient> stalled = floodWithHalfFrames();
        floodWithGarbage();
        floodWithoutReading();
        stalled.addAll(floodWithConnections());
        System.out.printf(
                "Heap: %d MB at the start, %d MB under all floods%n", heapAtStart >> 20, server.ask("heap") >> 20);

        for (int second = 0; second < 6; second++) {
            server.ask("pass a second");
        }
        for (RawClient client : stalled) {
            assertThat(new String(client.in.readAllBytes())).isIn("", "Ebad_request\n");
        }
        // The good client and those that flooded with whole requests remain; those that never read are dropped.
        await().atMost(Duration.ofSeconds(60)).until(() -> server.ask("connections") == 1 + 1 + 5);
        checkGoodClient();
        good.close();
        closeFlooders();
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(1))
                .until(() -> server.ask("pass a second") > 0 && server.ask("keys") + server.ask("connections") == 0);
        assertThat(server.ask("heap")).isLessThan(heapAtStart + 8 * MEGABYTE);
        try (RawClient late = RawClient.open(server.port)) {
            late.take(1, "again");
        }
    }

    /** It still holds its locks, and can release one. */
    private void checkGoodClient() throws IOException {
        int last = goodTokens.size() - 1;
        good.expectNothing();
        good.release(goodTokens.remove(last), "good" + last);
        assertThat(good.ask(acquire(0, 1, 1, "good0")).op()).isIn('T', 'B');
    }

    private static String longKey(long number) {
        return String.format("%0128d", number);
    }

    private RawClient flooder() throws IOException {
        RawClient client = RawClient.open(server.port);
        flooders.add(client);
        return client;
    }

    /** Sends 200 requests and returns how many were refused. */
    private int sendBatch(RawClient client, LongFunction<byte[]> request) throws IOException {
        client.send(LongStream.range(0, 200)
                .mapToObj(i -> request.apply(++lastOwner))
                .toArray());
        client.send((Object) Frame.probe(1));
        int refused = 0;
        for (Frame reply = client.read(); reply.op() != 'P'; reply = client.read()) {
            assertThat(reply.op()).isIn('A', 'B');
            refused += reply.op() == 'B' ? 1 : 0;
        }
        return refused;
    }

    private void floodWithAcquires() throws IOException {
        RawClient client = flooder();
        int refused = 0;
        for (int batch = 0; batch < 2500; batch++) {
            refused += sendBatch(client, owner -> acquire(0, 200, owner, longKey(owner)));
        }
        assertThat(refused).isBetween(200_000, 300_000);
        checkGoodClient();
    }

    /** Each waits on a key of its own, which costs the most. */
    private void floodWithWaiters() throws IOException {
        int refused = 0;
        for (int connection = 0; connection < 5; connection++) {
            RawClient client = flooder();
            for (int batch = 0; batch < 300; batch++) {
                refused += sendBatch(client, owner -> acquire(255, 1, owner, longKey(1 + owner % 200_000)));
            }
        }
        assertThat(refused).isEqualTo(300_000 - 180_000);
        checkGoodClient();
    }

    private List<RawClient> floodWithHalfFrames() throws IOException {
        byte[] set = acquire(
                1, 1, 1, IntStream.range(0, 256).mapToObj(FloodTest::longKey).toArray(String[]::new));
        List<RawClient> stalled = new ArrayList<>();
        for (int i = 0; i < 4000; i++) {
            RawClient client = flooder();
            client.socket.getOutputStream().write(set, 0, set.length - 1);
            stalled.add(client);
        }
        checkGoodClient();
        return stalled;
    }

    private void floodWithGarbage() throws IOException {
        Random random = new Random(1);
        byte[] garbage = new byte[20_000];
        for (int i = 0; i < 2000; i++) {
            random.nextBytes(garbage);
            try (RawClient client = RawClient.open(server.port)) {
                client.send((Object) garbage);
                assertThat(new String(client.in.readAllBytes())).containsPattern("E(bad_request|too_long)\n$");
            }
        }
        checkGoodClient();
    }

    /** Writes to each connection until the server takes no more or hangs up. */
    private void floodWithoutReading() throws Exception {
        byte[] releases = Frame.bytes(IntStream.range(0, 500)
                .mapToObj(i -> Frame.release(1, longKey(i)))
                .toArray());
        long before = server.ask("connections");
        for (int i = 0; i < 100; i++) {
            SocketChannel channel = SocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 4096);
            flooders.add(channel);
            channel.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port));
            channel.write(ByteBuffer.wrap(Frame.bytes("\n")));
            channel.configureBlocking(false);
            ByteBuffer out = ByteBuffer.wrap(releases);
            long sent = 0;
            for (int idleRounds = 0; idleRounds < 20; ) {
                int written = channel.write(out.hasRemaining() ? out : out.rewind());
                sent += written;
                assertThat(sent).isLessThan(64 * MEGABYTE);
                idleRounds = written == 0 ? idleRounds + 1 : 0;
                good.expectNothing();
            }
        }
        assertThat(server.ask("connections")).isEqualTo(before + 100);
        checkGoodClient();
    }

    private List<RawClient> floodWithConnections() throws IOException {
        List<RawClient> silent = new ArrayList<>();
        for (long room = 10_000 - server.ask("connections"); room > 0; room--) {
            RawClient client = new RawClient(new Socket(), server.port);
            flooders.add(client);
            assertThat(client.readLine()).startsWith("TICKETLOCK/1 ");
            silent.add(client);
        }
        for (int i = 0; i < 1500; i++) {
            RawClient client = new RawClient(new Socket(), server.port);
            flooders.add(client);
            assertThat(new String(client.in.readAllBytes())).isEqualTo(i < 1000 ? "Etoo_many_connections\n" : "");
        }
        checkGoodClient();
        return silent;
    }

    @AfterEach
    void closeFlooders() throws Exception {
        for (AutoCloseable flooder : flooders) {
            flooder.close();
        }
    }
}
