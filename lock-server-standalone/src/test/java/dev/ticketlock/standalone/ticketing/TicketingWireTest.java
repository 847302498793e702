package dev.ticketlock.standalone.ticketing;

import static dev.ticketlock.server.Frame.bytes;
import static dev.ticketlock.standalone.ticketing.TicketingClient.SECRET;
import static dev.ticketlock.standalone.ticketing.TicketingClient.SINGLE_IDENTITY;
import static dev.ticketlock.standalone.ticketing.TicketingClient.acquire;
import static dev.ticketlock.standalone.ticketing.TicketingClient.frame;
import static dev.ticketlock.standalone.ticketing.TicketingClient.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.server.HeldBackLog;
import dev.ticketlock.server.LockServerBuilder;
import dev.ticketlock.server.RawClient;
import dev.ticketlock.server.ServerFixture;
import dev.ticketlock.server.ServerLimits;
import dev.ticketlock.server.front.Wire;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.testing.TestCertificates;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TicketingWireTest extends ServerFixture {
    private static final byte NO_WAIT = 0;
    private static final byte LEASE = 60;

    private Wire wire = TicketingWire.single();

    private void startBoth(UnaryOperator<LockServerBuilder> settings) {
        start(builder -> settings.apply(builder)
                .authTokens(() -> List.of(AuthToken.of(SECRET)))
                .alsoListen(wire, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)));
    }

    private TicketingClient startAndOpen() throws IOException {
        startBoth(builder -> builder);
        return openSecond();
    }

    private TicketingClient openSecond() throws IOException {
        return closeLater(TicketingClient.open(new Socket(), server.port(wire)));
    }

    private TicketingClient connectSecond() throws IOException {
        return closeLater(new TicketingClient(new Socket(), server.port(wire)));
    }

    private RawClient openNative() throws IOException {
        RawClient client = connectOnly();
        assertThat(client.handshake(SECRET).op()).isEqualTo('O');
        return client;
    }

    private static String[] longKeys(int count) {
        return IntStream.range(0, count).mapToObj("%0128d"::formatted).toArray(String[]::new);
    }

    @Test
    void grantsTimesOutAndReleases() throws IOException {
        TicketingClient client = startAndOpen();
        client.send((Object) acquire(1, 0, "열쇠"));
        long token = client.expectGrant('A', 1);
        client.send(acquire(2, 0, "열쇠"), frame('R', 3L, token + 1, "열쇠"), frame('R', 4L, token, "열쇠"));
        client.expect('T', 2L);
        client.expect('N', 3L);
        client.expect('R', 4L);
        assertThat(meters.get("ticketlock.server.replies")
                        .tag("outcome", "granted")
                        .functionCounter()
                        .count())
                .isEqualTo(1);
    }

    @Test
    void anyKeyUnderASetsTokenFreesTheWholeSet() throws IOException {
        TicketingClient client = startAndOpen();
        RawClient other = openNative();
        client.send((Object) frame('S', 1L, NO_WAIT, LEASE, list("b", "a", "b")));
        long token = client.expectGrant('S', 1);
        assertThat(other.findsTaken("a") && other.findsTaken("b")).isTrue();

        client.send(frame('G', 2L, token, list("x", "y")), frame('G', 3L, token, list("x", "b")));
        client.expect('N', 2L);
        client.expect('G', 3L);
        client.send((Object) frame('R', 4L, other.take(1, "a", "b"), "a"));
        client.expect('R', 4L);
        other.take(2, "b");
    }

    @Test
    void aListOfOneKeyIsStillAnsweredAsASet() throws IOException {
        TicketingClient client = startAndOpen();
        client.send((Object) frame('S', 1L, NO_WAIT, LEASE, list("a")));
        client.send((Object) frame('G', 2L, client.expectGrant('S', 1), list("a")));
        client.expect('G', 2L);
    }

    @Test
    void theLargestFramesMaySplitAtAnyByte() throws IOException {
        TicketingClient client = startAndOpen();
        RawClient other = openNative();
        byte[] frames = bytes(frame('G', 0x0A0AL, 1L, list(longKeys(16))), frame('R', 2L, 1L, longKeys(1)[0]));
        assertThat(frames).hasSize(3 + 2081 + 3 + 144);
        for (int cut = 1; cut < frames.length; cut++) {
            client.socket.getOutputStream().write(frames, 0, cut);
            other.expectNothing();
            client.socket.getOutputStream().write(frames, cut, frames.length - cut);
            client.expect('N', 0x0A0AL);
            client.expect('N', 2L);
        }
        client.send((Object) frame('S', 3L, NO_WAIT, LEASE, list(longKeys(16))));
        client.expectGrant('S', 3);
    }

    static Stream<Arguments> badFields() {
        String[] seventeen = IntStream.range(0, 17).mapToObj(i -> "k" + i).toArray(String[]::new);
        return Stream.of(
                arguments(1, acquire(9, 0, "")),
                arguments(1, acquire(9, 0, "a\tb")),
                arguments(1, frame('R', 9L, 1L, (byte) 0xFF)),
                arguments(1, frame('S', 9L, NO_WAIT, LEASE, list("a", "b c"))),
                arguments(1, frame('G', 9L, 1L, list("k".repeat(129)))),
                arguments(2, frame('A', 9L, NO_WAIT, (byte) 0, "a")),
                arguments(2, frame('S', 9L, NO_WAIT, (byte) 251, list("a"))),
                arguments(5, frame('S', 9L, NO_WAIT, LEASE)),
                arguments(5, frame('S', 9L, NO_WAIT, LEASE, list())),
                arguments(5, frame('S', 9L, NO_WAIT, LEASE, list(seventeen))),
                arguments(5, frame('S', 9L, NO_WAIT, LEASE, list("a"), "more")),
                arguments(5, frame('G', 9L, 1L, (byte) 2, (byte) 1, "a")),
                arguments(5, frame('G', 9L, 1L, (byte) 1, (byte) 2, "a")),
                arguments(7, frame('R', 9L, 0L, "a")),
                arguments(7, frame('G', 9L, 0L, list("a"))));
    }

    @ParameterizedTest
    @MethodSource("badFields")
    void aBadFieldGetsItsCodeAndTheConnectionStays(int code, byte[] request) throws IOException {
        TicketingClient client = startAndOpen();
        client.send(request, acquire(10, 0, "a"));
        client.expect('E', 9L, (byte) code);
        client.expectGrant('A', 10);
    }

    static Stream<byte[]> badFrames() {
        return Stream.of(
                frame('P', 1L),
                acquire(0, 0, "a"),
                frame('A', 1L, NO_WAIT),
                frame('G', 1L, (short) 1),
                bytes('A', (short) 139),
                bytes('R', (short) 145),
                bytes('S', (short) 2076),
                bytes('G', (short) 2082));
    }

    @ParameterizedTest
    @MethodSource("badFrames")
    void aBadFrameClosesWithoutAReply(byte[] request) throws IOException {
        TicketingClient client = startAndOpen();
        client.send((Object) request);
        assertThat(client.isClosedByServer()).isTrue();
    }

    @Test
    void aHalfFrameHasFiveSecondsAndItsCloseRemovesTheWaiters() throws IOException {
        TicketingClient client = startAndOpen();
        openNative().take(1, "a");
        client.send(acquire(1, 60, "a"), frame('R', 2L, 1L, "b"), 'A');
        client.expect('N', 2L);
        pass(5000);
        assertThat(client.isClosedByServer()).isTrue();
        assertThat(server.usage().table().waiters()).isZero();
    }

    @Test
    void aWrongTokenOrIdentityIsToldNo() throws IOException {
        startBoth(builder -> builder);
        TicketingClient client = connectSecond();
        assertThat(client.handshake(0, 255, SINGLE_IDENTITY, SECRET + "!")).isZero();
        assertThat(client.isClosedByServer()).isTrue();
        assertThat(connectSecond().handshake(0, 255, new byte[32], SECRET)).isZero();
        assertThat(rejections("auth_failed")).isEqualTo(2);
    }

    @Test
    void worksInsideTls() throws IOException {
        TestCertificates authority = new TestCertificates();
        startBoth(builder -> builder.tls(authority.issue()::context, false));
        Socket socket = authority.trustingContext().getSocketFactory().createSocket();
        TicketingClient client = closeLater(TicketingClient.open(socket, server.port(wire)));
        client.send((Object) acquire(1, 0, "a"));
        assertThat(client.expectGrant('A', 1)).isEqualTo(server.usage().table().lastToken());
    }

    @Test
    void bothWiresShareTheLimitsAndAFullServerClosesBeforeItsHello() throws IOException {
        startBoth(builder -> builder.limits(new ServerLimits(2, 1, 10, 10, 10, 10)));
        openNative().take(1, "a");
        TicketingClient client = openSecond();
        client.send((Object) acquire(1, 5, "b"));
        client.expect('B', 1L);
        assertThat(connectSecond().isClosedByServer()).isTrue();
    }

    @Test
    void aFollowerStaysConnectedNamesTheLeaderAndServesOnceItLeads() throws IOException {
        AtomicReference<byte[]> identity = new AtomicReference<>();
        HeldBackLog log = new HeldBackLog();
        wire = TicketingWire.cluster(2, identity::get);
        startBoth(builder -> builder.commandLog(log));
        log.become(Role.NO_LEADER);
        assertThat(connectSecond().isClosedByServer())
                .as("before the identity is known")
                .isTrue();

        identity.set(bytes("i".repeat(32)));
        TicketingClient client = connectSecond();
        assertThat(client.handshake(1, 2, identity.get(), SECRET)).isEqualTo(1);
        client.send((Object) acquire(1, 0, "a"));
        client.expect('M', 1L, (byte) 255);
        log.become(Role.following("leader:5225", 1));
        client.send((Object) frame('R', 2L, 1L, "a"));
        client.expect('M', 2L, (byte) 1);

        log.become(Role.SERVING);
        client.send((Object) acquire(3, 0, "a"));
        client.expectGrant('A', 3);
        log.become(Role.NO_LEADER);
        assertThat(client.isClosedByServer()).isTrue();
    }
}
