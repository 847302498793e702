package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.LockServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClientExclusionTest extends RealServerTest {
    private int counter;
    private long lastToken;

    @BeforeEach
    void start() {
        startServer(LockServer.builder());
    }

    private void increment(Ticket ticket) {
        assertThat(ticket.token()).isGreaterThan(lastToken);
        lastToken = ticket.token();
        int read = counter;
        Thread.yield();
        counter = read + 1;
    }

    @Test
    void everyWayOfCallingExcludesTheOthers() throws Exception {
        proxy.fragment(7);
        List<LockClient> clients = List.of(connect(direct()), connect(throughProxy()));
        List<Future<?>> tasks = new ArrayList<>();
        for (LockClient client : clients) {
            tasks.add(repeat(() -> {
                try (Ticket ticket = client.acquire(request("k"))) {
                    increment(ticket);
                }
            }));
            tasks.add(repeat(() -> {
                Ticket ticket = client.acquire(request("z", "k", "a"));
                increment(ticket);
                assertThat(ticket.release()).isEqualTo(ReleaseResult.RELEASED);
            }));
            tasks.add(repeat(() -> client.acquireAsync(request("k"))
                    .thenCompose(ticket -> {
                        increment(ticket);
                        return ticket.releaseAsync();
                    })
                    .join()));
        }
        awaitAll(tasks);
        assertThat(counter).isEqualTo(6 * 200);
        awaitKeysInUse(0);
    }

    @Test
    void aSingleAttemptAlwaysFindsTheKeyThatTheSameClientHasJustClosed() throws Exception {
        LockClient client = connect(direct());
        awaitAll(IntStream.range(0, 16)
                .mapToObj(i -> request("k" + i).withMaxWait(Duration.ZERO))
                .map(once -> repeat(() -> client.acquire(once).close()))
                .toList());
        awaitKeysInUse(0);
    }

    @Test
    void aReleaseAfterTheLeaseIsNotHeld() {
        Ticket ticket = connect(direct()).acquire(request("k"));
        server.endLease("k");
        assertThat(ticket.release()).isEqualTo(ReleaseResult.NOT_HELD);
    }

    @Test
    void closingTheClientFreesWhatWasClosedAndKeepsWhatIsInUse() {
        LockClient client = connect(direct());
        client.acquire(request("in-use"));
        client.acquire(request("done")).close();
        client.close();
        assertThat(server.usage().table().keys()).isOne();
    }

    private Future<?> repeat(Runnable step) {
        return threads.submit(() -> IntStream.range(0, 200).forEach(i -> step.run()));
    }
}
