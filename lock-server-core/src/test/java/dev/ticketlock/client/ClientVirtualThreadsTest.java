package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.LockServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

@EnabledForJreRange(min = JRE.JAVA_21)
class ClientVirtualThreadsTest extends RealServerTest {
    private static final int WAITERS = 10_000;

    @Test
    void tenThousandWaitAtOnceAndInterruptingHalfOfThemHarmsNoOther() throws Exception {
        startServer(LockServer.builder());
        LockClient client = connect(direct());
        Ticket holder = client.acquire(request("k"));
        LockRequest patient = request("k").withMaxWait(Duration.ofMinutes(2));
        ExecutorService virtual = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        List<Future<ReleaseResult>> waiters = IntStream.range(0, WAITERS)
                .mapToObj(i -> virtual.submit(() -> client.acquire(patient).release()))
                .toList();
        until(() -> server.usage().table().waiters() == WAITERS);

        waiters.subList(0, WAITERS / 2).forEach(waiter -> waiter.cancel(true));
        until(() -> server.usage().table().waiters() == WAITERS / 2);
        holder.close();
        for (Future<ReleaseResult> waiter : waiters.subList(WAITERS / 2, WAITERS)) {
            assertThat(waiter.get()).isEqualTo(ReleaseResult.RELEASED);
        }
        awaitKeysInUse(0);
        assertThat(client.status().connectionsMade()).isOne();
    }
}
