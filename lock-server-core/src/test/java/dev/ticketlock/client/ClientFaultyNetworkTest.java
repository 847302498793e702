package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ticketlock.server.LockServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClientFaultyNetworkTest extends RealServerTest {
    private LockClient client;

    @BeforeEach
    void start() {
        startServer(LockServer.builder());
        client = connect(throughProxy());
    }

    @Test
    void aGrantThatNobodyReceivedIsWithdrawn() {
        proxy.holdReplies(true);
        CompletableFuture<Ticket> call = client.acquireAsync(request("k"));
        awaitKeysInUse(1);
        proxy.cut();
        proxy.holdReplies(false);
        assertThatThrownBy(call::join).hasCauseInstanceOf(LockIndeterminateException.class);
        awaitKeysInUse(0);
    }

    @Test
    void aReleaseFindsItsWayAroundAConnectionThatHasSilentlyDied() {
        Ticket ticket = client.acquire(request("k"));
        proxy.silence();
        assertThat(ticket.release()).isEqualTo(ReleaseResult.RELEASED);
        cycle(client, "k");
    }

    @Test
    void aRetryOfAReleaseThatWorkedIsNotHeld() {
        Ticket ticket = client.acquire(request("k"));
        proxy.holdReplies(true);
        CompletableFuture<ReleaseResult> result = ticket.releaseAsync();
        awaitKeysInUse(0);
        proxy.cut();
        proxy.holdReplies(false);
        assertThat(result.join()).isEqualTo(ReleaseResult.NOT_HELD);
    }

    @Test
    void aTicketOutlivesItsConnection() {
        Ticket ticket = client.acquire(request("k"));
        proxy.cut();
        assertThat(ticket.release()).isEqualTo(ReleaseResult.RELEASED);
    }

    @Test
    void steadyCallsOnAHeldKeyAcrossAReconnectEndAsTimeouts() throws Exception {
        connect(direct()).acquire(request("k"));
        proxy.refuse(true);
        proxy.cut();
        until(() -> !client.status().connected());
        List<CompletableFuture<Ticket>> calls = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            calls.add(client.acquireAsync(request("k").withMaxWait(Duration.ofSeconds(2))));
            proxy.refuse(i < 15);
            Thread.sleep(20);
        }
        assertThat(calls)
                .map(call -> catchThrowable(call::join).getCause())
                .hasOnlyElementsOfType(LockTimeoutException.class);
        assertThat(client.status().connectionsMade()).isEqualTo(2);
    }

    @Test
    void aCallerThatQueuedForLongerThanItsLeaseGetsATicketThatDoesNotOverstate() throws Exception {
        connect(direct()).acquire(request("k").withLease(Duration.ofSeconds(2)));
        proxy.delay(Duration.ofMillis(20));
        Ticket ticket = client.acquire(LockRequest.of("k", Duration.ofMillis(100))
                .withLease(Duration.ofSeconds(1))
                .withMaxWait(PATIENCE));
        connect(direct()).acquire(request("k"));
        assertThat(ticket.remaining()).isZero();
    }

    @Test
    void cutsUnderLoadLeaveNoKeyTaken() throws Exception {
        AtomicBoolean over = new AtomicBoolean();
        AtomicInteger cycles = new AtomicInteger();
        List<Future<?>> callers = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            LockRequest request = request("k" + i % 4);
            callers.add(threads.submit(() -> {
                while (!over.get()) {
                    Throwable failure =
                            catchThrowable(() -> client.acquire(request).close());
                    if (failure == null) {
                        cycles.incrementAndGet();
                    } else {
                        assertThat(failure).isInstanceOf(LockIndeterminateException.class);
                    }
                }
            }));
        }
        for (int cut = 0; cut < 8; cut++) {
            int enough = cycles.get() + 50;
            until(() -> cycles.get() >= enough);
            proxy.cut();
        }
        over.set(true);
        awaitAll(callers);
        awaitKeysInUse(0);
    }
}
