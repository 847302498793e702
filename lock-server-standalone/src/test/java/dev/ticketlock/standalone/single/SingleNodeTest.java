package dev.ticketlock.standalone.single;

import static dev.ticketlock.server.table.Reply.Outcome.BUSY;
import static dev.ticketlock.server.table.Reply.Outcome.GRANTED;
import static dev.ticketlock.server.table.Reply.Outcome.RELEASED;
import static dev.ticketlock.server.table.Reply.Outcome.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.standalone.config.OperatorException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Restarts on a real state file, with injected time. */
class SingleNodeTest {
    @TempDir
    Path root;

    private Path directory;
    private ManualLoop loop;
    private SingleNode node;

    @BeforeEach
    void firstStart() {
        directory = root.resolve("first");
        start(0);
    }

    @Test
    void afterACrashNothingIsGrantedForTheLongestLeaseAndWaitersQueue() throws IOException {
        loop.attempt("short", 2);
        long token = loop.attempt("long", 30).token();

        crash();

        loop.send(loop.acquire("patient", 60, 1), loop.acquire("hasty", 10, 1));
        loop.pass(29_900);
        assertThat(loop.replies).extracting(Reply::outcome).containsExactly(BUSY);
        assertThat(node.readiness().reason()).contains("another 1 s");
        loop.pass(100);
        assertThat(loop.replies).extracting(Reply::outcome).containsExactly(BUSY, GRANTED);
        assertThat(loop.replies.get(1).token()).isGreaterThan(token);
        assertThat(node.readiness().ready()).isTrue();
    }

    @Test
    void aWaiterThatGivesUpInTheQuietTimeHearsBusyFirst() throws IOException {
        loop.attempt("key", 30);
        crash();
        Command.Acquire waiter = loop.acquire("key", 5, 1);

        loop.send(waiter, new Command.Withdraw(waiter.connection(), waiter.connection(), waiter.id(), waiter.key()));

        assertThat(loop.replies).extracting(Reply::outcome).containsExactly(BUSY, Reply.Outcome.WITHDRAWN);
    }

    @Test
    void theRecordFallsOnceLongLeasesMustHaveEnded() throws IOException {
        loop.attempt("long", 30);
        await().pollInSameThread().pollInterval(Duration.ofMillis(5)).until(() -> {
            loop.attempt("short", 3);
            loop.pass(1000);
            return node.status().get("quietSecondsAfterCrash").equals(3) && storedLease() == 3;
        });

        crash();

        assertQuietFor(3_000);
    }

    @Test
    void aCleanStopKeepsHoldersWithTheirOwnersAndDowntimeDoesNotCount() {
        Reply released = loop.attempt("released", 30);
        Reply withdrawn = loop.attempt("withdrawn", 30);
        long lastToken = loop.attempt("expiring", 30).token();
        loop.send(loop.acquire("expiring", 60, 200));
        loop.pass(10_000);

        restart(0);

        assertThat(loop.attempt("free", 1).token()).isEqualTo(lastToken + 1);
        assertThat(loop.release(released).outcome()).isEqualTo(RELEASED);
        loop.send(new Command.Withdraw(
                99, ManualLoop.CONNECTION, withdrawn.request().id(), LockKey.of("withdrawn")));
        assertThat(loop.attempt("withdrawn", 1).outcome()).isEqualTo(GRANTED);
        loop.pass(19_900);
        assertThat(loop.attempt("expiring", 1).outcome()).isEqualTo(TIMED_OUT);
        loop.pass(100);
        assertThat(loop.attempt("expiring", 1).outcome()).isEqualTo(GRANTED);
    }

    @Test
    void aCleanStopDuringTheQuietTimeKeepsTheRestOfIt() throws IOException {
        loop.attempt("key", 30);
        crash();
        loop.pass(12_000);

        restart(0);

        assertQuietFor(18_000);
    }

    @Test
    void aCrashJustAfterACleanStartNeitherForgetsNorRevivesTheSavedLocks() throws IOException {
        Reply held = loop.attempt("key", 30);
        loop.pass(10_000);
        restart(0);

        crash();

        assertThat(loop.release(held).outcome()).isEqualTo(Reply.Outcome.NOT_HELD);
        assertThat(assertQuietFor(20_000).token()).isGreaterThan(held.token());
    }

    @Test
    void aCleanStopInTheQuietTimeAndThenACrashKeepItToo() throws IOException {
        loop.attempt("key", 30);
        crash();
        loop.pass(11_500);
        restart(0);

        crash();

        assertQuietFor(19_000);
    }

    @Test
    void theFloorRaisesTheCounterForGoodAndNeverLowersIt() throws IOException {
        long floor = loop.attempt("a", 1).token() * 2;
        restart(floor);
        assertThat(loop.attempt("b", 1).token()).isEqualTo(floor + 1);
        restart(5);
        assertThat(loop.attempt("c", 1).token()).isEqualTo(floor + 2);

        crash();

        assertThat(assertQuietFor(1_000).token()).isGreaterThan(floor + 2);
    }

    @Test
    void theCounterStopsAtTheEndOfItsRange() throws IOException {
        restart(Long.MAX_VALUE - 1);
        assertThat(loop.attempt("last", 1).token()).isEqualTo(Long.MAX_VALUE);
        assertThat(loop.attempt("beyond", 1).outcome()).isEqualTo(BUSY);

        crash();

        loop.pass(2_000);
        assertThat(loop.attempt("beyond", 1).outcome()).isEqualTo(BUSY);
    }

    @Test
    void everyTruncationAndEveryAlteredByteIsRefused() throws IOException {
        loop.attempt("key", 30);
        stop();
        byte[] good = Files.readAllBytes(state());

        for (int index = 0; index < good.length; index++) {
            assertRefused(Arrays.copyOf(good, index), "is damaged");
            byte[] altered = good.clone();
            altered[index] ^= (byte) (1 << (index % 8));
            assertRefused(altered, "is damaged");
        }
        assertRefused(Arrays.copyOf(good, good.length + 1), "is damaged");
        assertRefused(new byte[4], "is damaged");
    }

    @Test
    void aLaterFormatIsRefusedByName() throws IOException {
        stop();
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(state())).putInt(4, 2);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array(), 0, bytes.limit() - 4);

        assertRefused(bytes.putInt(bytes.limit() - 4, (int) checksum.getValue()).array(), "has format 2");
    }

    @Test
    void aDeletedStateFileIsNoFirstStart() throws IOException {
        stop();
        Files.delete(state());

        assertThatThrownBy(() -> start(0)).hasMessageContaining("is missing");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDiskRefusesLongerLeasesAndTheStopAndTheStartButLosesNothing() throws IOException {
        Reply held = loop.attempt("held", 10);
        Path full = Files.createSymbolicLink(directory.resolve("state.tmp"), Path.of("/dev/full"));

        assertThat(loop.attempt("longer", 11).outcome()).isEqualTo(BUSY);
        assertThat(loop.attempt("covered", 10).outcome()).isEqualTo(GRANTED);
        assertThat(loop.release(held).outcome()).isEqualTo(RELEASED);
        assertThat(node.readiness().ready()).isFalse();
        assertThatThrownBy(this::stop).hasMessageContaining("Cannot write the state file");
        assertThatThrownBy(() -> start(0)).hasMessageContaining("Cannot write the state file");

        Files.delete(full);
        start(0);
        assertQuietFor(10_000);
    }

    private Reply assertQuietFor(long millis) {
        loop.pass(millis - 100);
        assertThat(loop.attempt("key", 1).outcome()).isEqualTo(BUSY);
        loop.pass(100);
        Reply first = loop.attempt("key", 1);
        assertThat(first.outcome()).isEqualTo(GRANTED);
        return first;
    }

    private void assertRefused(byte[] content, String message) throws IOException {
        Files.write(state(), content);
        assertThatThrownBy(() -> start(0)).isInstanceOf(OperatorException.class).hasMessageContaining(message);
        assertThat(state()).hasBinaryContent(content);
    }

    private int storedLease() throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(state())).getInt(16);
    }

    private Path state() {
        return directory.resolve(StateFile.NAME);
    }

    private void start(long tokenFloor) {
        loop = new ManualLoop();
        node = SingleNode.open(directory, tokenFloor, loop::nanoTime);
        loop.start(node.log());
    }

    private void restart(long tokenFloor) {
        stop();
        start(tokenFloor);
    }

    /** Goes on from a copy of what is on disk now. */
    private void crash() throws IOException {
        Path image = Files.createTempDirectory(root, "crash");
        Files.copy(state(), image.resolve(StateFile.NAME));
        stop();
        directory = image;
        start(0);
    }

    @AfterEach
    void stop() {
        SingleNode running = node;
        node = null;
        if (running != null) {
            running.close();
        }
    }
}
