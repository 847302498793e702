package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ticketlock.client.Peer.Request;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest extends ScriptedTest {
    @Test
    void anIdleConnectionIsProbedEverySecondAndKeptWhileItAnswers() {
        Peer peer = connect();
        for (int second = 0; second < 10; second++) {
            advance(1000);
            peer.expectProbe();
        }
        assertQuietAndOpen(peer);
    }

    @Test
    void aSilentConnectionIsReplacedAfterFiveSeconds() {
        Peer peer = connect();
        peer.echoing = false;
        for (int second = 0; second < 4; second++) {
            advance(1000);
        }
        assertThat(client.status().connected()).isTrue();
        advance(1000);
        peer.expectClose();
        assertQuietAndOpen(server.next());
        assertThat(client.status().connectionsMade()).isEqualTo(2);
        assertThat(client.status().lastFailure()).hasMessageContaining("silent");
    }

    @Test
    void ourOwnPauseDoesNotCondemnAConnection() {
        Peer peer = connect();
        peer.echoing = false;
        advance(1000);
        peer.expectProbe();
        advance(60_000);
        advance(1000);
        advance(1000);
        long lastProbe = peer.expectProbe();
        pauseClient(60_000, () -> peer.echo(lastProbe));
        assertQuietAndOpen(peer);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Z", "Ebad_request\n", "M\n", "O12345678\n"})
    void aFrameThatDoesNotBelongEndsTheConnection(String frame) {
        Peer peer = connect();
        CompletableFuture<Ticket> call = client.acquireAsync(request("k"));
        peer.expect('A');
        peer.sendText(frame);
        assertFails(call, LockIndeterminateException.class);
        server.next().expect('W');
    }

    @Test
    void aGrantJustBeforeTheCloseIsDelivered() {
        Peer peer = connect();
        CompletableFuture<Ticket> call = client.acquireAsync(request("k"));
        Request acquire = peer.expect('A');
        pauseClient(0, () -> {
            peer.grant(acquire, 3);
            peer.close();
        });
        assertThat(resultOf(call).token()).isEqualTo(3);
    }

    @Test
    void followsARedirectBeforeTheOtherAddresses() {
        try (ScriptedServer follower = new ScriptedServer();
                ScriptedServer other = new ScriptedServer()) {
            follower.onConnect(peer -> peer.turnAway("M" + server.address()));
            builder.addresses(follower.address(), other.address());
            assertQuietAndOpen(connect());
            assertThat(client.status().server()).isEqualTo(server.address());
            assertThat(other.accepted).hasValue(0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"M", "Mitself", "Mno address", "Etoo_many_connections", "Eauth_failed", "frozen"})
    void goesOnToTheNextAddress(String answer) {
        try (ScriptedServer useless = new ScriptedServer()) {
            useless.onConnect(peer -> peer.turnAway(answer.replace("itself", useless.address())));
            if (answer.equals("frozen")) {
                useless.stall();
            }
            builder.addresses(useless.address(), server.address());
            assertQuietAndOpen(connect());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void backsOffFromAServerThatKeepsClosing(boolean afterOpening) {
        server.onConnect(peer -> {
            if (afterOpening) {
                peer.open();
            }
            peer.close();
        });
        long start = System.nanoTime();
        start();
        until(() -> server.accepted.get() >= 8);
        // The shortest pauses that the jitter allows: 0, 10, 15, 22, 33, 50 and 75 ms.
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(200));
    }

    @ParameterizedTest
    @CsvSource({"HTTP/1.1 400 Bad Request,not TicketLock's greeting", "Etoo_many_connections,too_many_connections"})
    void awaitReadySaysWhatCameInPlaceOfTheGreeting(String line, String explanation) {
        server.onConnect(peer -> peer.sendText(line + "\n"));
        start();
        until(() -> client.status().lastFailure() != null);
        assertThatThrownBy(() -> client.awaitReady(Duration.ofMillis(1)))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContainingAll(server.address(), explanation);
    }

    @Test
    void awaitReadyCanBeInterrupted() {
        server.stall();
        start();
        Thread.currentThread().interrupt();
        Throwable failure = catchThrowable(() -> client.awaitReady(Duration.ofSeconds(Long.MAX_VALUE)));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).isInstanceOf(LockInterruptedException.class);
    }
}
