package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.client.Peer.Request;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ThreadingTest extends ScriptedTest {
    @BeforeEach
    void useRealTime() {
        tuning = Tuning.STANDARD;
    }

    /** Grants and confirms whatever comes, this many times. */
    private static void serve(Peer peer, int requests) {
        for (int i = 0; i < requests; i++) {
            Request request = ScriptedServer.take(peer.requests, "request " + i);
            if (request.op() == 'A') {
                peer.grant(request, request.number());
            } else {
                peer.confirm(request);
            }
        }
    }

    @Test
    void aCallbackThatBlocksStallsNeitherTheConnectionNorOtherCallbacks() {
        Peer peer = connect();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        CompletableFuture<Void> blocked = client.acquireAsync(request("k")).thenAccept(ticket -> {
            ticket.close();
            gate.join();
        });
        serve(peer, 2);
        assertQuietAndOpen(peer);
        assertPending(blocked);
        gate.complete(null);
        resultOf(blocked);
    }

    @Test
    void hundredsOfCallbacksMayWaitForTheSameClient() {
        Peer peer = connect();
        int count = 200;
        List<CompletableFuture<ReleaseResult>> results = IntStream.range(0, count)
                .mapToObj(i -> client.acquireAsync(request("outer", 60)).thenApply(outer -> {
                    client.acquireAsync(request("inner", 60)).join().release();
                    client.acquire(request("inner", 60)).releaseAsync().join();
                    return outer.release();
                }))
                .toList();
        serve(peer, 6 * count);
        assertThat(results).map(ScriptedTest::resultOf).containsOnly(ReleaseResult.RELEASED);
    }

    @Test
    void callbacksNeverRunOnAThreadThatWaitsInAcquire() {
        Peer peer = connect();
        CompletableFuture<Ticket> blocking = onThread(() -> {
            client.acquire(request("makes-the-background-thread-step-back"));
            return client.acquire(request("waits"));
        });
        serve(peer, 1);
        Request waiting = peer.expect('A');
        CompletableFuture<Thread> ranOn = client.acquireAsync(request("k")).thenApply(ticket -> Thread.currentThread());
        serve(peer, 1);
        assertThat(resultOf(ranOn).getName()).matches("ticketlock-client-\\d+-callback-\\d+");
        peer.grant(waiting, 50);
        resultOf(blocking);
    }

    @Test
    void aCallbackMayCloseTheClientAndThenWaitForOtherFutures() {
        Peer peer = connect();
        CompletableFuture<Ticket> waiter = client.acquireAsync(request("waits"));
        peer.expect('A');
        CompletableFuture<Ticket> closer = client.acquireAsync(request("k")).thenApply(ticket -> {
            client.close();
            assertThat(ticket.releaseAsync().join()).isEqualTo(ReleaseResult.UNCONFIRMED);
            return waiter.copy().join();
        });
        serve(peer, 2);
        assertFails(closer, LockIndeterminateException.class);
    }

    @Test
    void threadsAreNamedDaemonsThatEndWithTheClient() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        granted(connect(), "k", 1);
        List<Thread> started = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().startsWith("ticketlock-client-"))
                .toList();
        assertThat(started).hasSizeGreaterThanOrEqualTo(3).allMatch(Thread::isDaemon);
        client.close();
        for (Thread thread : started) {
            Threads.join(thread, 5 * Durations.SECOND);
            assertThat(thread.isAlive()).as(thread.getName()).isFalse();
        }
    }

    @Test
    void closingDuringAHandshakeEndsTheConnectingThread() {
        server.stall();
        start();
        Peer peer = server.next();
        client.close();
        peer.accept();
        peer.expectClose();
        assertThat(client.status().connectionsMade()).isZero();
    }
}
