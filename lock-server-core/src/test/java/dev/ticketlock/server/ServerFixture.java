package dev.ticketlock.server;

import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;

/** A server of the test's own, on a clock that moves only when the test says so. */
public abstract class ServerFixture {
    protected final AtomicLong nanoTime = new AtomicLong(Long.MAX_VALUE - 1_000_000_000L);
    protected final MeterRegistry meters = new SimpleMeterRegistry();
    protected LockServer server;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    protected void start(UnaryOperator<LockServerBuilder> settings) {
        server = closeLater(
                settings.apply(LockServer.builder().port(0).clock(nanoTime::get).meterRegistry(meters))
                        .start());
    }

    protected <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    protected RawClient open() throws IOException {
        return closeLater(RawClient.open(server.port()));
    }

    protected RawClient connectOnly() throws IOException {
        return closeLater(new RawClient(new Socket(), server.port()));
    }

    protected void pass(long millis) {
        nanoTime.addAndGet(Duration.ofMillis(millis).toNanos());
    }

    protected double rejections(String reason) {
        return meters.get("ticketlock.server.rejections")
                .tag("reason", reason)
                .functionCounter()
                .count();
    }

    protected static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(5))
                .pollInSameThread()
                .until(condition);
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}
