package dev.ticketlock.standalone.single;

import static dev.ticketlock.server.table.Reply.Outcome.BUSY;
import static dev.ticketlock.server.table.Reply.Outcome.GRANTED;
import static dev.ticketlock.server.table.Reply.Outcome.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What reaches the disk and when, with injected time and a disk that fails or stalls. */
class ReservingLogTest {
    private static final Duration PATIENT = Duration.ofSeconds(60);

    private final ManualLoop loop = new ManualLoop();
    private final LockTable table = new LockTable();
    private final List<Reservation> written = new CopyOnWriteArrayList<>();

    @Test
    void steadyTrafficWritesOnce() {
        start(new Reservation(Reservation.TOKEN_BLOCK, 0), PATIENT, this::store);

        for (int grant = 0; grant < 1000; grant++) {
            assertThat(loop.release(loop.attempt("key", grant % 10 == 0 ? 30 : 5))
                            .outcome())
                    .isEqualTo(RELEASED);
            loop.pass(700);
        }

        assertThat(written).extracting(Reservation::leaseSeconds).containsExactly(0, 30);
    }

    @Test
    void aBlockOfTokensIsRecordedBeforeItsFirstTokenIsDrawn() {
        start(new Reservation(2, 1), PATIENT, this::store);

        loop.send(loop.acquire("a", 0, 1), loop.acquire("b", 0, 1));
        assertThat(written).hasSize(1);

        assertThat(loop.attempt("c", 1).token()).isEqualTo(3);
        assertThat(onDisk().tokenCeiling()).isGreaterThanOrEqualTo(Reservation.TOKEN_BLOCK);
    }

    @Test
    void aStalledDiskRefusesOnlyWhatItMustAndRecoversByItself() {
        CompletableFuture<Void> disk = new CompletableFuture<>();
        Recorder recorder = start(new Reservation(Reservation.TOKEN_BLOCK, 5), Duration.ofMillis(20), contents -> {
            disk.join();
            store(contents);
        });

        loop.send(loop.acquire("covered", 0, 5), loop.acquire("longer", 0, 200));
        loop.release(loop.replies.get(0));
        assertThat(loop.replies).extracting(Reply::outcome).containsExactly(GRANTED, BUSY, RELEASED);
        assertThat(recorder.problem()).contains("the disk has not answered");

        disk.complete(null);
        await().pollInSameThread().until(() -> {
            loop.pass(1000);
            return loop.attempt("longer", 200).outcome() == GRANTED;
        });
        assertThat(recorder.problem()).isNull();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aCrashAtAnyMomentWouldFindEveryTokenAndLeaseCovered(long seed) {
        Random faults = new Random(-seed);
        start(new Reservation(50, 0), PATIENT, contents -> {
            int fault = faults.nextInt(20);
            if (fault != 0) {
                store(contents);
            }
            if (fault <= 1) {
                throw new IOException("before or after the rename");
            }
        });
        Random random = new Random(seed);

        for (int step = 0; step < 3000; step++) {
            switch (random.nextInt(8)) {
                case 0, 1 -> loop.send(randomAcquire(random), randomAcquire(random));
                case 2 -> loop.jump(random.nextInt(8_000));
                default -> loop.pass(random.nextInt(2_000));
            }
            Reservation found = onDisk();
            assertThat(found.tokenCeiling()).isGreaterThanOrEqualTo(table.lastToken());
            assertThat(Duration.ofSeconds(found.leaseSeconds())).isGreaterThanOrEqualTo(table.longestOutstanding());
            Thread.yield();
        }

        assertThat(table.lastToken()).as("grants").isGreaterThan(50);
    }

    private Command randomAcquire(Random random) {
        return loop.acquire("key" + random.nextInt(3), random.nextInt(12), 1 + random.nextInt(12));
    }

    private Recorder start(Reservation initial, Duration patience, Recorder.Store store) {
        written.add(initial);
        Recorder recorder = new Recorder(store, initial, patience);
        loop.start(new ReservingLog(table, recorder, loop::nanoTime));
        return recorder;
    }

    private void store(StateFile.Contents contents) {
        written.add(contents.reservation());
    }

    private Reservation onDisk() {
        return written.get(written.size() - 1);
    }
}
