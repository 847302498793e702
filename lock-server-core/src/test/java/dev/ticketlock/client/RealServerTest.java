package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.LockServer;
import dev.ticketlock.server.LockServerBuilder;
import dev.ticketlock.testing.FaultyProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;

/** Clients of a real server, directly or through a faulty proxy. */
abstract class RealServerTest {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    final ExecutorService threads = Executors.newCachedThreadPool();
    LockServer server;
    FaultyProxy proxy;

    private final List<LockClient> clients = new ArrayList<>();

    void startServer(LockServerBuilder builder) {
        server = builder.port(0).start();
        proxy = new FaultyProxy(server.port());
    }

    @AfterEach
    void stop() {
        threads.shutdownNow();
        clients.forEach(LockClient::close);
        proxy.close();
        server.close();
    }

    LockClientBuilder direct() {
        return LockClient.builder().addresses("localhost:" + server.port());
    }

    LockClientBuilder throughProxy() {
        return LockClient.builder().addresses(proxy.address());
    }

    LockClient build(LockClientBuilder builder) {
        LockClient client = builder.build();
        clients.add(client);
        return client;
    }

    LockClient connect(LockClientBuilder builder) {
        LockClient client = build(builder);
        client.awaitReady(PATIENCE);
        return client;
    }

    /** Its lease outlasts the test, so a key that becomes free was released or withdrawn. */
    static LockRequest request(String... keys) {
        return LockRequest.of(List.of(keys), Duration.ZERO)
                .withMaxWait(PATIENCE)
                .withLease(Duration.ofSeconds(250));
    }

    static void cycle(LockClient client, String... keys) {
        assertThat(client.acquire(request(keys)).release()).isEqualTo(ReleaseResult.RELEASED);
    }

    void awaitKeysInUse(int count) {
        until(() -> server.usage().table().keys() == count);
    }

    static void until(Callable<Boolean> condition) {
        Awaitility.await().atMost(PATIENCE).pollInterval(Duration.ofMillis(5)).until(condition);
    }

    static void awaitAll(List<? extends Future<?>> tasks) throws Exception {
        for (Future<?> task : tasks) {
            task.get(2, TimeUnit.MINUTES);
        }
    }
}
