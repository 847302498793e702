package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.Peer.Request;
import dev.ticketlock.protocol.ReplyFrames;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcquireTest extends ScriptedTest {
    @Test
    void sendsAKeySetAsOneRequestAndReleasesItWithOneFrame() {
        Peer peer = connect();
        CompletableFuture<Ticket> call = onThread(() -> client.acquire(
                LockRequest.of(List.of("b", "a"), Duration.ofSeconds(1)).withLease(Duration.ofSeconds(200))));
        assertThat(peer.expect('K').key()).hasToString("b");
        Request acquire = peer.expect('A');
        assertThat(acquire.waitSeconds()).isEqualTo(5);
        assertThat(acquire.leaseSeconds()).isEqualTo(200);
        peer.grant(acquire, 77);

        Ticket ticket = resultOf(call);
        assertThat(ticket.key()).isEqualTo("a");
        assertThat(ticket.keys()).containsExactly("a", "b");
        assertThat(ticket.token()).isEqualTo(77);
        ticket.close();
        assertThat(peer.expect('R').number()).isEqualTo(77);
        assertQuietAndOpen(peer);
    }

    @Test
    void sendsNothingForABudgetThatTheLeaseCouldNeverCover() {
        Peer peer = connect();
        LockRequest hopeless = LockRequest.of("k", Duration.ofSeconds(30));
        assertFails(onThread(() -> client.acquire(hopeless)), InsufficientLeaseException.class);
        assertFails(client.acquireAsync(hopeless), InsufficientLeaseException.class);
        assertQuietAndOpen(peer);
    }

    @Test
    void oneDeadlineCoversConnectingAndTheReply() {
        server.stall();
        start();
        CompletableFuture<Ticket> call = client.acquireAsync(request("k", 5));
        advance(3000);
        Peer peer = server.next();
        peer.open();
        assertThat(peer.expect('A').waitSeconds()).isEqualTo(2);
        advance(1900);
        assertPending(call);
        advance(100);
        assertFails(call, LockIndeterminateException.class);
    }

    @ParameterizedTest
    @CsvSource({"5,2500,3", "1,800,1", "0,3000,0"})
    void fillsInTheWaitJustBeforeTheWrite(int maxWait, int delayMillis, int onTheWire) {
        server.stall();
        start();
        client.acquireAsync(request("k", maxWait));
        advance(delayMillis);
        Peer peer = server.next();
        peer.open();
        assertThat(peer.expect('A').waitSeconds()).isEqualTo(onTheWire);
    }

    @Test
    void aSingleAttemptHasFiveSecondsForTransport() {
        Peer peer = connect();
        CompletableFuture<Ticket> call = client.acquireAsync(request("k", 0));
        peer.expect('A');
        advance(4990);
        assertPending(call);
        advance(10);
        assertFails(call, LockIndeterminateException.class);
        peer.expectClose();
    }

    @Test
    void anUnsentRequestFailsAsUnavailableWithTheLastConnectionFailure() {
        server.onConnect(peer -> peer.turnAway("Etoo_many_connections"));
        start();
        CompletableFuture<Ticket> call = client.acquireAsync(request("order:42", 2));
        until(() -> client.status().lastFailure() != null);
        advance(1990);
        assertPending(call);
        advance(10);
        assertFails(call, LockUnavailableException.class)
                .hasMessageContainingAll("'order:42'", "after 2 s", server.address(), "Check that")
                .cause()
                .hasMessageContaining("too_many_connections");
    }

    @Test
    void aRequestIsNotSentWhenNoAnswerCouldComeInTime() {
        server.stall();
        start();
        CompletableFuture<Ticket> call = client.acquireAsync(request("k", 1));
        advance(990);
        Peer peer = server.next();
        peer.open();
        client.awaitReady(PATIENCE);
        advance(10);
        assertFails(call, LockUnavailableException.class);
        assertQuietAndOpen(peer);
    }

    @Test
    void theDeadlineClosesOnlyTheConnectionThatCarriedTheRequest() {
        Peer first = connect();
        Ticket ticket = granted(first, "held", 1);
        CompletableFuture<Ticket> call = client.acquireAsync(request("k", 0));
        first.expect('A');
        ticket.close();
        first.expect('R');
        advance(1000);
        Peer second = server.next();
        second.confirm(second.expect('R'));
        assertQuietAndOpen(second);

        advance(4000);
        assertFails(call, LockIndeterminateException.class);
        first.expectClose();
        assertThat(second.expect('W').connection()).isEqualTo(first.id);
        assertQuietAndOpen(second);
    }

    @Test
    void onlyRequestsOfWhichNothingLeftMoveToTheNextConnection() throws IOException {
        tuning = new Tuning(clock, 10_000, 10_000, 1);
        server.onConnect(peer -> {
            peer.greet();
            peer.acceptWithoutReading();
        });
        Peer deaf = connect();
        server.onConnect(Peer::open);
        // Far more than the sockets' buffers hold.
        int count = 8000;
        List<String> keys = IntStream.range(0, 16).mapToObj("%0128d"::formatted).toList();
        LockRequest large = LockRequest.of(keys, Duration.ZERO);
        List<CompletableFuture<Ticket>> calls = IntStream.range(0, count)
                .mapToObj(i -> client.acquireAsync(large))
                .toList();
        advance(1000);
        deaf.stopSending();

        Peer next = server.next();
        List<Long> withdrawn = new ArrayList<>();
        List<Long> moved = new ArrayList<>();
        while (withdrawn.size() + moved.size() < count) {
            Request request = ScriptedServer.take(next.requests, "every request");
            if (request.op() == 'W') {
                withdrawn.add(request.number());
            } else if (request.op() == 'A') {
                moved.add(request.number());
                assertThat(request.waitSeconds()).isEqualTo(4);
            }
        }
        int sent = withdrawn.size();
        int arrived = deaf.countAcquires();
        assertThat(sent).isBetween(arrived, arrived + 1).isLessThan(count);
        assertThat(withdrawn.stream().sorted().toList())
                .isEqualTo(LongStream.rangeClosed(1, sent).boxed().toList());
        assertThat(moved)
                .isEqualTo(LongStream.rangeClosed(sent + 1, count).boxed().toList());
        assertFails(calls.get(sent - 1), LockIndeterminateException.class);
        assertPending(calls.get(sent));
    }

    @Test
    void aRefusalThatArrivedDuringOurOwnPauseIsDefinite() {
        Peer peer = connect();
        CompletableFuture<Ticket> timedOut = client.acquireAsync(request("a"));
        CompletableFuture<Ticket> busy = client.acquireAsync(request("b"));
        Request a = peer.expect('A');
        Request b = peer.expect('A');
        pauseClient(60_000, () -> {
            peer.timeOut(a);
            peer.refuse(b);
        });
        assertFails(timedOut, LockTimeoutException.class).hasMessageContainingAll("'a'", server.address(), "maxWait");
        assertFails(busy, LockServerBusyException.class);
        assertQuietAndOpen(peer);
    }

    @Test
    void aGrantNoticedAfterTheDeadlineIsGivenBackOnTheOpenConnection() {
        Peer peer = connect();
        CompletableFuture<Ticket> call = onThread(() -> client.acquire(request("k")));
        Request acquire = peer.expect('A');
        pauseClient(5001, () -> peer.grant(acquire, 99));
        assertFails(call, LockIndeterminateException.class);
        assertThat(peer.expect('R').number()).isEqualTo(99);
        assertQuietAndOpen(peer);
    }

    @Test
    void ownersCountFromOneAndMatchRepliesInAnyOrder() {
        tuning = Tuning.STANDARD;
        Peer peer = connect();
        CompletableFuture<Ticket> one = client.acquireAsync(request("k"));
        CompletableFuture<Ticket> two = client.acquireAsync(request("k"));
        Request first = peer.expect('A');
        Request second = peer.expect('A');
        assertThat(List.of(first.number(), second.number())).containsExactly(1L, 2L);
        peer.send(out -> ReplyFrames.granted(out, 5, 3, first.key()));
        peer.grant(second, 6);
        peer.grant(first, 7);
        assertThat(resultOf(one).token()).isEqualTo(7);
        assertThat(resultOf(two).token()).isEqualTo(6);
    }

    @Test
    void onceTheOwnersWrapEveryAcquireFails() {
        tuning = new Tuning(clock, 10, 10, -1);
        Peer peer = connect();
        Ticket last = granted(peer, "k", 1);
        for (int i = 0; i < 3; i++) {
            assertFails(client.acquireAsync(request("k")), LockUnavailableException.class)
                    .hasMessageContaining("used up");
        }
        last.close();
        peer.expect('R');
    }

    @Test
    void aFullLocalQueueRefusesAtOnceAndFreesUpAgain() {
        tuning = new Tuning(clock, 2, 10, 1);
        Peer peer = connect();
        CompletableFuture<Ticket> first = client.acquireAsync(request("a"));
        CompletableFuture<Ticket> second = client.acquireAsync(request("b"));
        assertThatThrownBy(() -> client.acquire(request("c"))).isInstanceOf(LockServerBusyException.class);
        peer.timeOut(peer.expect('A'));
        peer.expect('A');
        assertFails(first, LockTimeoutException.class);
        second.cancel(false);
        peer.expect('W');
        client.acquireAsync(request("d"));
        peer.expect('A');
        assertQuietAndOpen(peer);
    }
}
