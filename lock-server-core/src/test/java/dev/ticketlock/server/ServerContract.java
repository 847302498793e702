package dev.ticketlock.server;

import static dev.ticketlock.server.Frame.acquire;
import static dev.ticketlock.server.Frame.bytes;
import static dev.ticketlock.server.Frame.probe;
import static dev.ticketlock.server.Frame.release;
import static dev.ticketlock.server.Frame.withdraw;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What every mode of the server does on the wire. The tests use keys of their own, so they can share one server. */
public abstract class ServerContract {
    /** The server under test has these limits and no auth token. */
    public static final ServerLimits LIMITS = new ServerLimits(1000, 100_000, 100_000, 600, 100_000, 20);

    private final List<RawClient> clients = new ArrayList<>();
    private final String prefix = UUID.randomUUID() + ":";
    private final String a = prefix + "a";
    private final String b = prefix + "b";
    private final String c = prefix + "c";
    private RawClient first;
    private RawClient second;

    /** The loopback port of the node that serves. */
    protected abstract int port() throws Exception;

    protected Socket newSocket() throws IOException {
        return new Socket();
    }

    @BeforeEach
    void connectTwo() throws Exception {
        first = connect();
        second = connect();
    }

    @AfterEach
    void disconnect() throws IOException {
        for (RawClient client : clients) {
            client.close();
        }
    }

    private RawClient connect() throws Exception {
        RawClient client = RawClient.open(newSocket(), port());
        clients.add(client);
        return client;
    }

    private String[] keys(int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toArray(String[]::new);
    }

    @Test
    void onlyTheCurrentTokenReleasesFromAnyConnection() throws IOException {
        long token = first.take(1, a);
        assertThat(second.ask(release(token + 1, a))).isEqualTo(Frame.of('N', token + 1, a));
        assertThat(second.ask(release(token, b))).isEqualTo(Frame.of('N', token, b));
        assertThat(second.findsTaken(a)).isTrue();
        second.release(token, a);

        assertThat(second.take(1, a)).isGreaterThan(token);
        assertThat(first.ask(release(token, a))).isEqualTo(Frame.of('N', token, a));
        assertThat(first.findsTaken(a)).isTrue();
    }

    @Test
    void waitersAreServedInArrivalOrderAndANewcomerNeverPasses() throws IOException {
        long token = first.take(99, a);
        for (int owner = 1; owner <= 10; owner++) {
            (owner % 2 == 0 ? first : second).queue(owner, a);
        }
        for (int owner = 1; owner <= 10; owner++) {
            RawClient next = owner % 2 == 0 ? first : second;
            next.send(release(token, a), acquire(0, 60, 100 + owner, a));
            assertThat(next.read().op()).isEqualTo('R');
            long previous = token;
            token = next.expectGrant(owner, a);
            assertThat(token).isGreaterThan(previous);
            assertThat(next.read()).isEqualTo(Frame.of('T', 100 + owner, a));
        }
    }

    @Test
    void repeatingAnOwnerReturnsNoLiveToken() throws IOException {
        first.take(7, a);
        assertThat(first.ask(acquire(0, 60, 7, a))).isEqualTo(Frame.of('T', 7, a));
    }

    @Test
    void aLeaseOutlivesItsConnectionAndThenPassesOn() throws IOException {
        long sent = System.nanoTime();
        long token = first.ask(acquire(0, 1, 1, a)).token();
        first.close();
        second.send(acquire(15, 60, 1, a));

        assertThat(second.expectGrant(1, a)).isGreaterThan(token);
        assertThat(Duration.ofNanos(System.nanoTime() - sent)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void aWaitEndsInATimeoutThatFreesWhatItReserved() throws IOException {
        long token = first.take(1, b);
        long sent = System.nanoTime();
        assertThat(second.ask(acquire(1, 60, 2, b, a))).isEqualTo(Frame.of('T', 2, a));
        assertThat(Duration.ofNanos(System.nanoTime() - sent)).isGreaterThanOrEqualTo(Duration.ofMillis(900));

        first.release(token, b);
        assertThat(first.findsTaken(a)).isFalse();
        assertThat(first.findsTaken(b)).isFalse();
    }

    @Test
    void theEndOfInputRemovesAllWaitersBeforeTheirKeysPassOn() throws IOException {
        long token = first.take(1, b);
        second.queue(1, a, b);
        second.queue(2, a);
        second.socket.shutdownOutput();
        assertThat(second.isClosedByServer()).isTrue();

        first.release(token, b);
        first.take(2, a, b);
    }

    @Test
    void aProbeIsAnsweredInOrder() throws IOException {
        first.send(probe(1), acquire(0, 60, 1, a), probe(2), release(1, b), probe(-1));
        assertThat(first.read()).isEqualTo(Frame.of('P', 1, ""));
        first.expectGrant(1, a);
        assertThat(first.read()).isEqualTo(Frame.of('P', 2, ""));
        assertThat(first.read()).isEqualTo(Frame.of('N', 1, b));
        assertThat(first.read()).isEqualTo(Frame.of('P', -1, ""));
    }

    @Test
    void aSetHasOneTokenThatFreesAllThroughAnyKey() throws IOException {
        long token = first.take(1, c, a, c, b);
        assertThat(second.findsTaken(a) && second.findsTaken(b) && second.findsTaken(c))
                .isTrue();
        second.release(token, c);
        second.take(1, a, b, c);
    }

    @Test
    void aSetWithoutAWaitTakesAllOrNone() throws IOException {
        first.take(1, b);
        assertThat(second.ask(acquire(0, 60, 1, a, b, c))).isEqualTo(Frame.of('T', 1, c));
        first.take(2, a, c);
    }

    @Test
    void aWaitingSetReservesOnlyEarlierKeysAndDrawsItsTokenLast() throws IOException {
        long held = first.take(1, b);
        second.queue(1, c, b, a);
        assertThat(first.findsTaken(a)).isTrue();
        long later = first.take(2, c);

        first.release(held, b);
        second.expectNothing();
        first.release(later, c);
        assertThat(second.expectGrant(1, a)).isGreaterThan(later);
    }

    @Test
    void aSetHasUpTo256Keys() throws IOException {
        first.take(1, keys(256));
        assertThat(second.findsTaken(prefix + 0)).isTrue();
        second.send(acquire(0, 60, 1, keys(257)));
        second.expectErrorAndClose("bad_request");
    }

    @Test
    void aWithdrawnWaiterGetsNoOtherReplyAndFreesWhatItReserved() throws IOException {
        long token = first.take(1, b);
        second.queue(5, a, b);
        first.queue(2, a);

        assertThat(second.ask(withdraw(second.id(), 5, b))).isEqualTo(Frame.of('W', 5, b));
        first.expectGrant(2, a);
        first.release(token, b);
        second.expectNothing();
    }

    @Test
    void aWithdrawalReleasesOnlyTheGrantThatItNames() throws IOException {
        first.take(5, a, b);
        first.ask(withdraw(first.id(), 6, b));
        first.ask(withdraw(first.id(), 5, a));
        assertThat(second.ask(withdraw(second.id(), 5, b))).isEqualTo(Frame.of('W', 5, b));
        assertThat(second.findsTaken(a)).isTrue();

        assertThat(first.ask(withdraw(first.id(), 5, b))).isEqualTo(Frame.of('W', 5, b));
        second.take(1, a, b);
        first.ask(withdraw(first.id(), 5, b));
        assertThat(first.findsTaken(b)).isTrue();
    }

    @Test
    void anAcquiresOwnReplyPrecedesItsWithdrawal() throws IOException {
        first.send(acquire(5, 60, 1, a), withdraw(first.id(), 1, a));
        first.expectGrant(1, a);
        assertThat(first.read()).isEqualTo(Frame.of('W', 1, a));
        assertThat(second.findsTaken(a)).isFalse();
    }

    @Test
    void aWithdrawalThatNamesAnotherConnectionClosesIt() throws IOException {
        first.take(1, a);
        first.take(2, b);
        first.queue(3, a);

        assertThat(second.ask(withdraw(first.id(), 1, a))).isEqualTo(Frame.of('W', 1, a));
        assertThat(first.isClosedByServer()).isTrue();
        assertThat(second.findsTaken(a)).isFalse();
        assertThat(second.findsTaken(b)).isTrue();
    }

    @Test
    void aGrantCanBeWithdrawnAfterItsConnectionClosed() throws IOException {
        first.take(1, a);
        first.socket.shutdownOutput();
        assertThat(first.isClosedByServer()).isTrue();
        second.ask(withdraw(first.id(), 1, a));
        assertThat(second.findsTaken(a)).isFalse();
    }

    @Test
    void aFullQueueRefusesWaitersAndStillDrains() throws IOException {
        long token = first.take(1, a);
        for (int owner = 1; owner <= LIMITS.waitersPerKey(); owner++) {
            second.queue(owner, a);
        }
        assertThat(first.ask(acquire(5, 60, 2, a))).isEqualTo(Frame.of('B', 2, a));
        assertThat(first.ask(acquire(5, 60, 3, a, b))).isEqualTo(Frame.of('B', 3, b));
        first.release(token, a);
        second.expectGrant(1, a);
        first.queue(4, a);
    }

    @Test
    void oneConnectionHasALimitOnAcquiresInWhichASetCountsEachKey() throws IOException {
        first.take(1, prefix + 0);
        second.queue(1, keys(256));
        second.queue(2, keys(256));
        assertThat(second.ask(acquire(5, 60, 3, keys(89)))).isEqualTo(Frame.of('B', 3, prefix + 88));
        assertThat(second.ask(acquire(5, 60, 4, keys(200)))).isEqualTo(Frame.of('B', 4, prefix + 199));
        second.queue(5, keys(88));
        assertThat(second.ask(acquire(0, 60, 6, a))).isEqualTo(Frame.of('B', 6, a));
        first.take(2, a);

        second.ask(withdraw(second.id(), 5, prefix + 87));
        second.queue(7, keys(88));
    }

    @Test
    void framesMaySplitAtAnyByteAndHoldNewlinesInTheirHeaders() throws IOException {
        long newlines = 0x0A0A0A0A0A0A0A0AL;
        String key = prefix + "한글";
        byte[] frames = bytes(
                "\n",
                acquire(10, 10, newlines, a, key),
                "\n\n",
                release(newlines, key),
                probe(newlines),
                withdraw(first.id(), newlines, key));
        for (int cut = 1; cut < frames.length; cut++) {
            first.socket.getOutputStream().write(frames, 0, cut);
            // A round trip on another connection gives the server time to read the first part alone.
            second.expectNothing();
            first.socket.getOutputStream().write(frames, cut, frames.length - cut);
            first.expectGrant(newlines, key);
            assertThat(first.read()).isEqualTo(Frame.of('N', newlines, key));
            assertThat(first.read()).isEqualTo(Frame.of('P', newlines, ""));
            assertThat(first.read()).isEqualTo(Frame.of('W', newlines, key));
        }
    }

    @Test
    void theLongestKeyLeaseAndWaitAreAccepted() throws IOException {
        String key = prefix + "k".repeat(128 - prefix.length());
        first.send(acquire(255, 250, -1, key));
        first.release(first.expectGrant(-1, key), key);
    }

    static Stream<Arguments> badFields() {
        return Stream.of(
                arguments("bad_key", acquire(0, 1, 1, "")),
                arguments("bad_key", acquire(0, 1, 1, "k".repeat(129))),
                arguments("bad_key", acquire(0, 1, 1, "k".repeat(180))),
                arguments("bad_key", acquire(0, 1, 1, "two words")),
                arguments("bad_key", acquire(0, 1, 1, "tab\t")),
                arguments("bad_key", acquire(0, 1, 1, "crlf\r")),
                arguments("bad_key", bytes('A', (byte) 0, (byte) 1, 1L, (byte) 0xC0, (byte) 0xAF, "\n")),
                arguments("bad_key", bytes('R', 1L, (byte) 0xED, (byte) 0xA0, (byte) 0x80, "\n")),
                arguments("bad_key", withdraw(1, 1, "")),
                arguments("bad_lease", acquire(0, 0, 1, "key")),
                arguments("bad_lease", acquire(0, 251, 1, "other", "key")));
    }

    @ParameterizedTest
    @MethodSource("badFields")
    void aBadFieldDropsTheRequestWithOneError(String reason, byte[] request) throws IOException {
        assertThat(first.ask((Object) request)).isEqualTo(Frame.error(reason));
        first.take(1, a);
    }

    @Test
    void oneBadKeyDropsItsWholeSet() throws IOException {
        assertThat(first.ask(acquire(0, 60, 1, a, "not valid", "nor this", b))).isEqualTo(Frame.error("bad_key"));
        first.take(2, c);
        second.take(1, a, b);
    }

    static Stream<Arguments> badFrames() {
        return Stream.of(
                arguments("bad_request", bytes("GET / HTTP/1.1\r\n")),
                arguments("bad_request", acquire(0, 1, 0, "key")),
                arguments("bad_request", withdraw(1, 0, "key")),
                arguments("bad_request", bytes('P', 1L, "tail\n")),
                arguments("bad_request", bytes("Kkey\n", probe(1))),
                arguments("bad_request", bytes("Kkey\n", release(1, "key"))),
                arguments("bad_request", bytes("Kkey\n", withdraw(1, 1, "key"))),
                arguments("too_long", acquire(0, 1, 1, "k".repeat(181))),
                arguments("too_long", bytes("K", "k".repeat(191))));
    }

    @ParameterizedTest
    @MethodSource("badFrames")
    void aBadFrameIsAnsweredAndCloses(String reason, byte[] request) throws IOException {
        first.send((Object) request);
        first.expectErrorAndClose(reason);
    }

    @Test
    void theErrorArrivesDespiteUnreadInputAndNothingAfterItIsProcessed() throws IOException {
        first.send("?", acquire(0, 60, 1, a), new byte[200_000]);
        first.expectErrorAndClose("bad_request");
        assertThat(second.findsTaken(a)).isFalse();
    }

    @Test
    void theEndOfInputWithinAFrameOrASetIsABadRequest() throws IOException {
        first.send('A', (byte) 0);
        second.send("Kkey\n");
        for (RawClient client : List.of(first, second)) {
            client.socket.shutdownOutput();
            client.expectErrorAndClose("bad_request");
        }
    }
}
