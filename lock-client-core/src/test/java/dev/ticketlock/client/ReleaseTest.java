package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.ticketlock.client.Peer.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class ReleaseTest extends ScriptedTest {
    private Peer peer;
    private Ticket ticket;

    @BeforeEach
    void holdALock() {
        peer = connect();
        ticket = granted(peer, "k", 7);
    }

    @Test
    void releasingTwiceSendsOnceAndReportsTheSameResult() {
        ticket.releaseAsync().cancel(true);
        CompletableFuture<ReleaseResult> blocking = onThread(ticket::release);
        CompletableFuture<ReleaseResult> async = ticket.releaseAsync();
        ticket.close();
        peer.confirm(peer.expect('R'));
        assertThat(List.of(resultOf(blocking), resultOf(async), ticket.release()))
                .containsOnly(ReleaseResult.RELEASED);
        assertQuietAndOpen(peer);
    }

    @Test
    void aDenialIsNotHeld() {
        CompletableFuture<ReleaseResult> result = onThread(ticket::release);
        peer.deny(peer.expect('R'));
        assertThat(resultOf(result)).isEqualTo(ReleaseResult.NOT_HELD);
    }

    @Test
    void silenceIsUnconfirmedAfterFiveSecondsWhateverTheRetries() {
        advance(60_000);
        CompletableFuture<ReleaseResult> result = ticket.releaseAsync();
        peer.expect('R');
        for (int retry = 0; retry < 4; retry++) {
            advance(1000);
            server.next().expect('R');
        }
        advance(990);
        assertPending(result);
        advance(10);
        assertThat(resultOf(result)).isEqualTo(ReleaseResult.UNCONFIRMED);
        assertThat(client.status().unconfirmedReleases()).isOne();
    }

    @Test
    void afterASecondItIsAlsoTriedOnAnotherConnectionWithoutDisturbingWaiters() {
        CompletableFuture<Ticket> waiter = client.acquireAsync(request("other", 60));
        Request waiting = peer.expect('A');
        CompletableFuture<ReleaseResult> result = ticket.releaseAsync();
        peer.expect('R');
        advance(990);
        assertThat(server.accepted).hasValue(1);
        advance(10);

        Peer second = server.next();
        second.confirm(second.expect('R'));
        assertThat(resultOf(result)).isEqualTo(ReleaseResult.RELEASED);
        advance(2000);
        peer.grant(waiting, 8);
        assertThat(resultOf(waiter).token()).isEqualTo(8);
        advance(1000);
        peer.expectClose();
        assertQuietAndOpen(second);
    }

    @Test
    void anUnconfirmedReleaseIsLoggedWithItsKeyAndTheNextOnlyCounted() {
        ListAppender<ILoggingEvent> events = new ListAppender<>();
        events.start();
        Logger logger = (Logger) LoggerFactory.getLogger(LockClient.class);
        logger.addAppender(events);
        try {
            Ticket first = granted(peer, "logged:1", 8);
            Ticket second = granted(peer, "logged:2", 9);
            first.close();
            CompletableFuture<ReleaseResult> result = second.releaseAsync();
            advance(5000);
            resultOf(result);
        } finally {
            logger.detachAppender(events);
        }
        assertThat(List.copyOf(events.list))
                .map(ILoggingEvent::getFormattedMessage)
                .filteredOn(message -> message.contains("logged:"))
                .singleElement()
                .asString()
                .contains("'logged:1' was not confirmed");
        assertThat(client.status().unconfirmedReleases()).isEqualTo(2);
    }

    @Test
    void aLateAnswerOnTheFirstConnectionStillCounts() {
        CompletableFuture<ReleaseResult> result = ticket.releaseAsync();
        Request release = peer.expect('R');
        advance(1000);
        server.next().expect('R');
        peer.confirm(release);
        assertThat(resultOf(result)).isEqualTo(ReleaseResult.RELEASED);
    }

    @Test
    void aLaterAcquireNeverOvertakesItEvenAcrossAReconnect() {
        ticket.close();
        peer.expect('R');
        server.stall();
        peer.close();
        Peer next = server.next();
        client.acquireAsync(request("k"));
        letClientWork();
        next.open();
        assertThat(next.expect('R').number()).isEqualTo(7);
        next.expect('A');
    }

    @Test
    void anInterruptedThreadStillReleasesAndKeepsItsFlag() {
        CompletableFuture<List<Object>> result = onThread(() -> {
            Thread.currentThread().interrupt();
            return List.of(ticket.release(), Thread.interrupted());
        });
        peer.confirm(peer.expect('R'));
        assertThat(resultOf(result)).containsExactly(ReleaseResult.RELEASED, true);
        assertQuietAndOpen(peer);
    }

    @Test
    void closingFailsWaitersWaitsForReleasesAndLeavesTicketsInUse() {
        Ticket inUse = granted(peer, "in-use", 8);
        CompletableFuture<Ticket> waiter = onThread(() -> client.acquire(request("other")));
        peer.expect('A');
        ticket.close();
        Request release = peer.expect('R');
        CompletableFuture<Void> closed = closeOnThread();

        assertFails(waiter, LockIndeterminateException.class);
        peer.confirm(peer.expect('W'));
        assertFails(client.acquireAsync(request("late")), LockUnavailableException.class);
        advance(500);
        assertPending(closed);
        peer.confirm(release);
        resultOf(closed);
        peer.expectClose();

        assertThat(client.status().connected()).isFalse();
        assertThat(inUse.remaining()).isPositive();
        assertThat(inUse.release()).isEqualTo(ReleaseResult.UNCONFIRMED);
        assertThatThrownBy(() -> client.acquire(request("k"))).isInstanceOf(LockUnavailableException.class);
        assertFails(client.acquireAsync(request("k")), LockUnavailableException.class);
        assertThatThrownBy(() -> client.awaitReady(PATIENCE)).hasMessageContaining("closed");
    }

    @Test
    void closingReconnectsForAPendingRelease() {
        server.stall();
        peer.close();
        Peer next = server.next();
        CompletableFuture<ReleaseResult> result = ticket.releaseAsync();
        CompletableFuture<Ticket> unsent = client.acquireAsync(request("other"));
        CompletableFuture<Void> closed = closeOnThread();
        assertFails(unsent, LockUnavailableException.class);
        next.open();
        next.confirm(next.expect('R'));
        resultOf(closed);
        assertThat(resultOf(result)).isEqualTo(ReleaseResult.RELEASED);
    }
}
