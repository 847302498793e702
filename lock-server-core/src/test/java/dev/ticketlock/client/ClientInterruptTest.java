package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.server.LockServer;
import dev.ticketlock.testing.TestCertificates;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ten thousand callers give up at random moments, beside callers that do not. */
class ClientInterruptTest extends RealServerTest {
    private static final int VICTIMS = 4;
    private static final int ROUNDS = 2500;

    private final AtomicInteger gaveUp = new AtomicInteger();
    private volatile boolean over;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void leaksNoLockAndDisturbsNobody(boolean tls) throws Exception {
        SSLContext context = new TestCertificates().issue().context();
        startServer(tls ? LockServer.builder().tls(() -> context, false) : LockServer.builder());
        LockClient client = connect(tls ? direct().sslContext(() -> context) : direct());
        Future<?> bystander = threads.submit(() -> {
            do {
                cycle(client, "shared");
                LockSupport.parkNanos(200_000);
            } while (!over);
        });
        List<Future<?>> victims = new ArrayList<>();
        for (int i = 0; i < VICTIMS; i++) {
            Random random = new Random(i);
            List<LockRequest> requests = List.of(request("shared"), request("own" + i), request("own" + i, "shared"));
            boolean blocking = i % 2 == 0;
            victims.add(threads.submit(() -> {
                for (int round = 0; round < ROUNDS; round++) {
                    LockRequest request = requests.get(random.nextInt(requests.size()));
                    if (blocking) {
                        interrupt(client, request, random);
                    } else {
                        cancel(client, request, random);
                    }
                }
                return null;
            }));
        }
        awaitAll(victims);
        over = true;
        bystander.get();

        awaitKeysInUse(0);
        assertThat(gaveUp).hasValueGreaterThan(VICTIMS * ROUNDS / 4);
        assertThat(client.status()).isEqualTo(new ClientStatus(true, "localhost:" + server.port(), null, 1, 0, 0));
    }

    /** The interrupt lands anywhere in a loop of acquires and releases. */
    private void interrupt(LockClient client, LockRequest request, Random random) throws Exception {
        CompletableFuture<Thread> started = new CompletableFuture<>();
        Future<?> caller = threads.submit(() -> {
            started.complete(Thread.currentThread());
            assertThatThrownBy(() -> {
                        while (true) {
                            assertThat(client.acquire(request).release()).isEqualTo(ReleaseResult.RELEASED);
                        }
                    })
                    .isInstanceOf(LockInterruptedException.class);
            assertThat(Thread.interrupted()).isTrue();
        });
        Thread thread = started.get();
        dawdle(random);
        thread.interrupt();
        caller.get();
        gaveUp.incrementAndGet();
    }

    private void cancel(LockClient client, LockRequest request, Random random) {
        CompletableFuture<Ticket> call = client.acquireAsync(request);
        dawdle(random);
        if (call.cancel(true)) {
            gaveUp.incrementAndGet();
        } else {
            call.join().close();
        }
    }

    private static void dawdle(Random random) {
        LockSupport.parkNanos(random.nextInt(400_000) - 100_000);
    }
}
