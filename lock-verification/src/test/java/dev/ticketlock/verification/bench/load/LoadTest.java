package dev.ticketlock.verification.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LoadTest {
    private static final Timing BRIEF = new Timing(Duration.ZERO, Duration.ofMillis(20), Duration.ofMillis(30));
    /** A failure ends a run early, so only a test that is about to fail waits this long. */
    private static final Duration UNTIL_CAUGHT = Duration.ofSeconds(60);

    @AutoClose("shutdown")
    private final ExecutorService callbackThread = Executors.newSingleThreadExecutor();

    @Test
    void catchesALockThatExcludesOnlyWithinOneClient() throws Exception {
        Load load = new Load(
                Workload.HOT, Stream.generate(LoadTest::localLock).limit(4).toList());

        assertThatThrownBy(() -> load.runFor(UNTIL_CAUGHT)).hasMessageContaining("Mutual exclusion is broken");
    }

    @Test
    void catchesABrokenLockWhoseCallbacksNeverRunAtOnce() throws Exception {
        AsyncLock grantsEverybody =
                (key, cycle) -> callbackThread.execute(() -> cycle.granted(() -> cycle.finished(null)));
        Load load = load(Workload.MIXED, Client.ofAsync(grantsEverybody));

        assertThatThrownBy(() -> load.runFor(UNTIL_CAUGHT)).hasMessageContaining("Mutual exclusion is broken");
    }

    @Test
    void catchesALockThatSkipsTheSection() throws Exception {
        Load load = load(Workload.SOLO, Client.ofBlocking((key, section) -> {}));

        assertThatThrownBy(() -> load.runFor(UNTIL_CAUGHT)).hasMessageContaining("without running its section");
    }

    @Test
    void aFailedCycleFailsTheRun() throws Exception {
        IOException cause = new IOException("connection lost");
        Load threads = load(Workload.SPREAD, Client.ofBlocking((key, section) -> {
            throw cause;
        }));
        Load callbacks = load(Workload.ASYNC, Client.ofAsync((key, cycle) -> cycle.finished(cause)));

        assertThatThrownBy(() -> threads.runFor(UNTIL_CAUGHT)).hasRootCause(cause);
        assertThatThrownBy(() -> callbacks.runFor(UNTIL_CAUGHT)).hasRootCause(cause);
    }

    @Test
    void acceptsASoundBlockingLock() throws Exception {
        assertThat(load(Workload.HOT, localLock()).measure(BRIEF).perSecond()).isPositive();
    }

    @Test
    void acceptsASoundAsyncLockAndLeavesNoKeyHeld() throws Exception {
        Map<String, Queue<Runnable>> queues = new HashMap<>();
        AsyncLock queueing = (key, cycle) -> callbackThread.execute(() -> {
            Queue<Runnable> queue = queues.computeIfAbsent(key, unused -> new ArrayDeque<>());
            queue.add(() -> cycle.granted(() -> callbackThread.execute(() -> {
                queue.remove();
                if (!queue.isEmpty()) {
                    queue.element().run();
                }
                cycle.finished(null);
            })));
            if (queue.size() == 1) {
                queue.element().run();
            }
        });

        load(Workload.MIXED, Client.ofAsync(queueing)).runCycles(10_000);

        assertThat(queues)
                .hasSize(32)
                .allSatisfy((key, queue) -> assertThat(queue).isEmpty());
    }

    @Test
    void neverReportsMoreSpeedThanALockHas() throws Exception {
        Measurement measured = load(Workload.SOLO, Client.ofBlocking((key, section) -> {
                    Thread.sleep(5);
                    section.run();
                }))
                .measure(BRIEF);

        // A window of 30 ms holds the ends of at most 7 such cycles.
        assertThat(measured.perSecond()).isPositive().isLessThanOrEqualTo(7 / 0.030);
        assertThat(measured.p50Nanos()).isBetween(4_900_000L, measured.p99Nanos());
    }

    @Test
    void eachCallerHasItsOwnKeyOfTheStatedLength() throws Exception {
        Workload longKeys = Workload.VARIANTS.stream()
                .filter(workload -> workload.name().equals("async-long-keys"))
                .findAny()
                .orElseThrow();
        Set<String> keys = ConcurrentHashMap.newKeySet();
        AsyncLock noting = (key, cycle) -> {
            keys.add(key);
            callbackThread.execute(() -> cycle.granted(() -> cycle.finished(null)));
        };

        load(longKeys, Client.ofAsync(noting)).runCycles(1);

        assertThat(keys).hasSize(1_024).allSatisfy(key -> assertThat(key).hasSize(128));
    }

    @Test
    void summarisesSamples() {
        assertThat(Statistics.median(9, 1, 4)).isEqualTo(4);
        assertThat(Statistics.median(9, 1, 4, 2)).isEqualTo(3);
        assertThat(Statistics.range(110, 90, 100)).isCloseTo(0.2, within(1e-9));
        assertThat(Statistics.unevenness(110, 110, 110, 70)).isCloseTo(0.3, within(1e-9));
    }

    private static Load load(Workload workload, Client client) throws Exception {
        return new Load(workload, Collections.nCopies(workload.clients(), client));
    }

    private static Client localLock() {
        Lock lock = new ReentrantLock(true);
        return Client.ofBlocking((key, section) -> {
            lock.lock();
            try {
                section.run();
            } finally {
                lock.unlock();
            }
        });
    }
}
