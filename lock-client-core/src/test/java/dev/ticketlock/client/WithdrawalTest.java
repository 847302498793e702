package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ticketlock.client.Peer.Request;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WithdrawalTest extends ScriptedTest {
    @Test
    void aRequestThatWentOutLateIsWithdrawnAndEndsAsAPlainTimeout() {
        server.stall();
        start();
        CompletableFuture<Ticket> call = client.acquireAsync(request("k", 2));
        advance(500);
        Peer peer = server.next();
        peer.open();
        Request acquire = peer.expect('A');
        advance(1390);
        assertQuietAndOpen(peer);
        advance(10);

        Request withdrawal = peer.expect('W');
        assertThat(withdrawal).isEqualTo(new Request('W', acquire.key(), acquire.number(), 0, 0, peer.id));
        peer.grant(acquire, 5);
        peer.confirm(withdrawal);
        assertFails(call, LockTimeoutException.class);
        advance(200);
        assertQuietAndOpen(peer);
    }

    @Test
    void aPunctualRequestIsWithdrawnOnlyWhenItsTimeoutIsOverdue() {
        Peer peer = connect();
        client.acquireAsync(request("k", 1));
        peer.expect('A');
        advance(920);
        assertQuietAndOpen(peer);
        advance(40);
        peer.expect('W');
    }

    @Test
    void anInterruptWithdrawsKeepsTheFlagAndLeavesTheConnectionOpen() {
        Peer peer = connect();
        CompletableFuture<Thread> caller = new CompletableFuture<>();
        CompletableFuture<Boolean> flag = onThread(() -> {
            caller.complete(Thread.currentThread());
            assertThatThrownBy(() -> client.acquire(request("k"))).isInstanceOf(LockInterruptedException.class);
            return Thread.interrupted();
        });
        Request acquire = peer.expect('A');
        resultOf(caller).interrupt();
        assertThat(resultOf(flag)).isTrue();
        assertThat(peer.expect('W').number()).isEqualTo(acquire.number());
        assertQuietAndOpen(peer);
    }

    @Test
    void aCallerThatIsInterruptedAlreadySendsNothing() {
        Peer peer = connect();
        Thread.currentThread().interrupt();
        Throwable failure = catchThrowable(() -> client.acquire(request("k")));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).isInstanceOf(LockInterruptedException.class);
        assertQuietAndOpen(peer);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cancel", "timeout", "complete"})
    void completingTheFutureFromOutsideWithdraws(String how) {
        Peer peer = connect();
        CompletableFuture<Ticket> call = client.acquireAsync(request("k"));
        Request acquire = peer.expect('A');
        switch (how) {
            case "cancel" -> call.cancel(false);
            case "timeout" -> call.orTimeout(1, TimeUnit.MILLISECONDS);
            default -> call.complete(null);
        }
        assertThat(peer.expect('W').number()).isEqualTo(acquire.number());
        peer.grant(acquire, 5);
        assertQuietAndOpen(peer);
    }

    @Test
    void aGrantThatWaitsForItsCallbackWhenTheFutureIsCancelledIsReleased() {
        Peer peer = connect();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        client.acquireAsync(request("blocker")).thenRun(gate::join);
        CompletableFuture<Ticket> call = client.acquireAsync(request("k"));
        peer.grant(peer.expect('A'), 1);
        peer.grant(peer.expect('A'), 2);
        CompletableFuture<Ticket> behindBoth = onThread(() -> client.acquire(request("marker")));
        peer.grant(peer.expect('A'), 3);
        resultOf(behindBoth);

        assertThat(call.cancel(false)).isTrue();
        gate.complete(null);
        assertThat(peer.expect('R').number()).isEqualTo(2);
    }

    @Test
    void aCancelledRequestThatWasNotSentNeverIs() {
        server.stall();
        start();
        CompletableFuture<Ticket> call = client.acquireAsync(request("k"));
        letClientWork();
        call.cancel(false);
        Peer peer = server.next();
        peer.open();
        assertQuietAndOpen(peer);
    }

    @Test
    void aLostAcquireIsWithdrawnFirstThingOnEachNextConnectionAndNeverSentAgain() {
        Peer first = connect();
        Ticket ticket = granted(first, "held", 1);
        CompletableFuture<Ticket> lost = client.acquireAsync(request("k"));
        Request acquire = first.expect('A');
        server.stall();
        first.close();
        assertFails(lost, LockIndeterminateException.class).hasCauseInstanceOf(IOException.class);
        ticket.close();

        for (int i = 0; i < 2; i++) {
            Peer next = server.next();
            next.open();
            assertThat(next.expect('W')).isEqualTo(new Request('W', acquire.key(), acquire.number(), 0, 0, first.id));
            next.expect('R');
            assertQuietAndOpen(next);
            next.close();
        }
    }

    @Test
    void compensationIsBoundedAndCountedButATicketsOwnReleaseIsNeverDropped() {
        tuning = new Tuning(clock, 10, 2, 1);
        Peer peer = connect();
        Ticket ticket = granted(peer, "held", 1);
        List<CompletableFuture<Ticket>> calls = IntStream.range(0, 5)
                .mapToObj(i -> client.acquireAsync(request("k" + i)))
                .toList();
        calls.forEach(call -> peer.expect('A'));
        calls.forEach(call -> call.cancel(false));
        ticket.close();

        peer.expect('W');
        peer.expect('W');
        peer.expect('R');
        assertThat(client.status().droppedCompensations()).isEqualTo(3);
    }

    @Test
    void closingWaitsForTheConnectionThatALostAcquireIsWithdrawnOn() {
        Peer first = connect();
        CompletableFuture<Ticket> lost = client.acquireAsync(request("k"));
        first.expect('A');
        server.stall();
        first.close();
        assertFails(lost, LockIndeterminateException.class);
        Peer next = server.next();
        CompletableFuture<Ticket> unsent = client.acquireAsync(request("other"));
        CompletableFuture<Void> closed = closeOnThread();
        assertFails(unsent, LockUnavailableException.class);

        next.open();
        next.confirm(next.expect('W'));
        resultOf(closed);
    }

    @Test
    void aWithdrawalThatClosingGivesUpOnIsCounted() {
        Peer peer = connect();
        client.acquireAsync(request("k"));
        peer.expect('A');
        CompletableFuture<Void> closed = closeOnThread();
        peer.expect('W');
        clock.nanos.addAndGet(Durations.SECOND);
        resultOf(closed);
        assertThat(client.status().droppedCompensations()).isOne();
    }

    @Test
    void aWithdrawalIsForgottenOnceAnyLeaseWouldBeOver() {
        Peer first = connect();
        CompletableFuture<Ticket> lost = client.acquireAsync(request("k"));
        first.expect('A');
        server.stall();
        first.close();
        assertFails(lost, LockIndeterminateException.class);
        advance(35_000);
        assertThat(client.status().droppedCompensations()).isZero();
        advance(1000);
        assertThat(client.status().droppedCompensations()).isOne();
    }
}
