package dev.ticketlock.server;

import static dev.ticketlock.server.Frame.acquire;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.log.Role;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The front before a log whose replies come later, as in a cluster. */
class LaggingLogTest extends ServerFixture {
    private final HeldBackLog log = new HeldBackLog();
    private RawClient client;

    @BeforeEach
    void connect() throws IOException {
        start(builder -> builder.commandLog(log).limits(new ServerLimits(10, 1000, 20, 1000, 1000, 1000)));
        client = open();
    }

    @Test
    void aGrantForAConnectionThatHasClosedIsReleased() throws IOException {
        log.hold();
        client.send(acquire(0, 60, 1, "key"));
        client.socket.shutdownOutput();
        assertThat(client.isClosedByServer()).isTrue();
        log.commit();

        assertThat(server.usage().table().lastToken()).isEqualTo(1);
        assertThat(open().findsTaken("key")).isFalse();
    }

    @Test
    void anAcquireThatIsStillInTheLogIsWithdrawnFromAnotherConnection() throws IOException {
        RawClient successor = open();
        log.hold();
        client.send(acquire(0, 60, 1, "key"));
        eventually(() -> log.heldCommands() == 1);
        successor.send(Frame.withdraw(client.id(), 1, "key"));
        assertThat(client.isClosedByServer()).isTrue();
        log.commit();

        assertThat(successor.read()).isEqualTo(Frame.of('W', 1, "key"));
        assertThat(successor.findsTaken("key")).isFalse();
    }

    @Test
    void admissionOfAcquiresClosesAt90PercentAndReopensBelow75() throws IOException {
        long token = client.take(100, "key");
        for (int owner = 1; owner <= 18; owner++) {
            client.queue(owner, "key");
        }
        RawClient other = open();
        for (int owner = 18; owner >= 15; owner--) {
            assertThat(other.ask(acquire(0, 60, owner, "free"))).isEqualTo(Frame.of('B', owner, "free"));
            assertThat(other.ask(Frame.release(token + 1, "key")).op()).isEqualTo('N');
            client.ask(Frame.withdraw(client.id(), owner, "key"));
        }
        assertThat(server.usage().acquiresInProgress()).isEqualTo(14);
        other.take(1, "free");
    }

    @Test
    void theKeysOfAnUnfinishedSetCountAsAcquiresUntilItsConnectionCloses() throws IOException {
        client.send("Kkey\n".repeat(200));
        eventually(() -> server.usage().acquiresInProgress() == 18);
        client.close();
        eventually(() -> server.usage().acquiresInProgress() == 0);
    }

    @Test
    void aBacklogPausesReadingAndLosesNothing() throws Exception {
        int probes = 150_000;
        byte[] frames =
                Frame.bytes(LongStream.range(0, probes).mapToObj(Frame::probe).toArray());
        RawClient other = open();
        log.hold();
        CompletableFuture<Void> sent = CompletableFuture.runAsync(() -> {
            try {
                client.send((Object) frames);
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        });
        eventually(() -> log.heldCommands() > 100_000);
        for (int i = 0; i < 50; i++) {
            assertThat(other.ask(acquire(0, 0, 1, "key"))).isEqualTo(Frame.error("bad_lease"));
        }
        assertThat(log.heldCommands()).isLessThan(101_000);

        log.commit();
        for (long id = 0; id < probes; id++) {
            assertThat(client.read().number()).isEqualTo(id);
        }
        sent.get();
    }

    @Test
    void aNodeThatStopsServingClosesItsClientsAndSendsNewOnesToTheLeader() throws IOException {
        log.become(Role.following("leader.example:5225", 1));
        assertThat(client.isClosedByServer()).isTrue();

        RawClient late = connectOnly();
        assertThat(late.handshake("")).isEqualTo(Frame.of('M', 0, "leader.example:5225"));
        assertThat(late.isClosedByServer()).isTrue();
        log.become(Role.NO_LEADER);
        assertThat(connectOnly().handshake("")).isEqualTo(Frame.of('M', 0, ""));
        log.become(Role.SERVING);
        open().take(1, "key");
    }
}
