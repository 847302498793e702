package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.client.Peer.Request;
import dev.ticketlock.protocol.ReplyFrames;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseTest extends ScriptedTest {
    private Peer peer;
    private CompletableFuture<Ticket> call;
    private Request acquire;

    private void ask(int leaseSeconds, int budgetMillis) {
        peer = connect();
        call = client.acquireAsync(LockRequest.of("k", Duration.ofMillis(budgetMillis))
                .withLease(Duration.ofSeconds(leaseSeconds))
                .withMaxWait(Duration.ofSeconds(60)));
        acquire = peer.expect('A');
    }

    private Ticket grant() {
        peer.grant(acquire, 9);
        return resultOf(call);
    }

    @Test
    void countsFromTheSendingAndAllowsForDrift() {
        ask(10, 0);
        advance(400);
        Ticket ticket = grant();
        assertThat(ticket.remaining()).hasMillis(9900 - 400);
        advance(9499);
        assertThat(ticket.remaining()).hasMillis(1);
        advance(5000);
        assertThat(ticket.remaining()).isZero();
    }

    @Test
    void nothingRemainsOnceAReleaseWasAskedFor() {
        ask(10, 0);
        Ticket ticket = grant();
        ticket.close();
        assertThat(ticket.remaining()).isZero();
    }

    @Test
    void twentySecondsInTheQueueDoNotUseUpAFiveSecondLease() {
        ask(5, 3000);
        for (int second = 0; second < 20; second++) {
            advance(1000);
            peer.expectProbe();
        }
        advance(300);
        assertThat(grant().remaining()).hasMillis(4950 - 300);
    }

    @Test
    void aProbeCountsFromItsSendingNotFromItsEcho() {
        ask(10, 0);
        peer.echoing = false;
        advance(1000);
        long probe = peer.expectProbe();
        advance(700);
        peer.echo(probe);
        assertThat(grant().remaining()).hasMillis(9900 - 700);
    }

    @Test
    void onlyAnEchoBeforeTheGrantIsEvidence() {
        ask(10, 0);
        peer.echoing = false;
        advance(2000);
        long probe = peer.expectProbe();
        assertQuietAndOpen(peer);
        peer.echo(probe + 1);
        peer.send(out -> {
            ReplyFrames.granted(out, 9, acquire.number(), acquire.key());
            ReplyFrames.probed(out, probe);
        });
        assertThat(resultOf(call).remaining()).hasMillis(9900 - 2000);
    }

    @Test
    void anEchoOnAnotherConnectionIsNoEvidence() {
        ask(10, 0);
        peer.echoing = false;
        granted(peer, "other", 1).close();
        advance(1000);
        Peer second = server.next();
        second.confirm(second.expect('R'));
        assertQuietAndOpen(second);
        advance(1000);
        second.expectProbe();
        assertQuietAndOpen(second);
        assertThat(grant().remaining()).hasMillis(9900 - 2000);
    }

    @Test
    void probesMoreOftenWhenTheLeaseHasLittleToSpare() {
        ask(1, 900);
        for (int i = 0; i < 10; i++) {
            advance(50);
            peer.expectProbe();
        }
        assertThat(grant().remaining()).hasMillis(990);
    }

    @ParameterizedTest
    @CsvSource({"5,3000,1951", "1,0,990"})
    void aGrantWithTooLittleLeftIsGivenBack(int leaseSeconds, int budgetMillis, int waitedMillis) {
        ask(leaseSeconds, budgetMillis);
        peer.echoing = false;
        advance(waitedMillis);
        peer.grant(acquire, 9);
        assertFails(call, InsufficientLeaseException.class).hasMessageContaining("Raise the lease");
        assertThat(peer.expect('R').number()).isEqualTo(9);
    }
}
