package dev.ticketlock.server.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.table.Command.Acquire;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules that the model test's reference does not have, and those that are easy to get wrong in both. */
class LockTableTest {
    private static final String VERSION_1 = "01000000003b9aca00000000000000002a00000000000000037fffffffffffffff"
            + "0000000700000008000000090000"
            + "000000014100000000000000010000000000000001000a01620000000000000000000100000002540be400000000000000002a"
            + "0000000141000000000000000100000000000000023c0a0162000201610162"
            + "00000000000000020000000df251770000010000000000000003";

    private LockTable table = new LockTable();
    private long now;

    /** Each reply as "OUTCOME id". */
    private List<String> apply(Command command) {
        List<String> replies = new ArrayList<>();
        table.apply(
                command,
                now,
                reply -> replies.add(reply.outcome() + " " + reply.request().id()));
        return replies;
    }

    private List<String> acquire(long owner, int waitSeconds, String... names) {
        List<LockKey> keys = Stream.of(names).map(LockKey::of).toList();
        List<LockKey> set = keys.size() == 1 ? List.of() : Acquire.setOf(keys);
        return apply(new Acquire(1, owner, waitSeconds, 10, keys.get(0), set));
    }

    private List<String> withdraw(long owner, String key) {
        return apply(new Command.Withdraw(1, 1, owner, LockKey.of(key)));
    }

    private List<String> at(long millis) {
        now = Duration.ofMillis(millis).toNanos();
        return apply(new Command.Disconnect(99));
    }

    @Test
    void admissionOfNewKeysClosesAt90PercentAndReopensBelow75() {
        apply(new Command.Configure(new TableLimits(20, 100, 100)));
        for (int owner = 1; owner <= 18; owner++) {
            assertThat(acquire(owner, 0, "k" + owner)).containsExactly("GRANTED " + owner);
        }
        for (int owner = 18; owner >= 15; owner--) {
            withdraw(owner + 1, "k" + (owner + 1));
            assertThat(acquire(50, 5, "new")).containsExactly("BUSY 50");
            assertThat(acquire(owner + 100, 5, "k1")).as("a known key").isEmpty();
        }
        withdraw(15, "k15");
        assertThat(acquire(50, 5, "new")).containsExactly("GRANTED 50");
    }

    @Test
    void admissionOfWaitersClosesAt90PercentAndReopensBelow75() {
        apply(new Command.Configure(new TableLimits(100, 20, 100)));
        acquire(100, 0, "a");
        for (int owner = 1; owner <= 16; owner++) {
            assertThat(acquire(owner, 5, "a")).isEmpty();
        }
        assertThat(acquire(17, 5, "a", "b", "c", "d", "e")).containsExactly("BUSY 17");
        assertThat(acquire(17, 5, "a", "b")).isEmpty();
        for (int owner = 1; owner <= 3; owner++) {
            withdraw(owner, "a");
            assertThat(acquire(50, 5, "a")).containsExactly("BUSY 50");
        }
        assertThat(acquire(51, 5, "free")).containsExactly("GRANTED 51");
        withdraw(4, "a");
        assertThat(acquire(50, 5, "a")).isEmpty();
    }

    @Test
    void anAdmittedSetIsNotRefusedLater() {
        acquire(1, 0, "a");
        acquire(2, 60, "a", "b", "c");
        apply(new Command.Configure(new TableLimits(1, 1, 1)));
        assertThat(withdraw(1, "a")).containsExactly("WITHDRAWN 1", "GRANTED 2");
    }

    @Test
    void theLastTokenIsKeptForTheWaiterThatWasPromisedIt() {
        apply(new Command.RaiseTokens(Long.MAX_VALUE - 2));
        acquire(1, 0, "a");
        assertThat(acquire(2, 60, "a")).isEmpty();
        assertThat(acquire(3, 60, "b")).containsExactly("BUSY 3");
        apply(new Command.RaiseTokens(Long.MAX_VALUE));

        assertThat(withdraw(1, "a")).containsExactly("WITHDRAWN 1", "GRANTED 2");
        assertThat(table.lastToken()).isEqualTo(Long.MAX_VALUE);
        assertThat(acquire(4, 60, "b")).containsExactly("BUSY 4");
    }

    @Test
    void theQuietTimeQueuesAcquiresAndNeverSaysTimeout() {
        apply(new Command.Quiet(Duration.ofSeconds(3).toNanos()));
        assertThat(acquire(1, 0, "a")).containsExactly("BUSY 1");
        acquire(2, 1, "a");
        acquire(3, 9, "b");
        acquire(4, 9, "a");

        assertThat(at(2999)).containsExactly("BUSY 2");
        assertThat(table.longestOutstanding()).isEqualTo(Duration.ofMillis(1));
        assertThat(at(3000)).containsExactly("GRANTED 3", "GRANTED 4");
        assertThat(table.longestOutstanding()).isEqualTo(Duration.ofSeconds(10));
    }

    @Test
    void keysSortByUnsignedBytesAndPassOnInThatOrder() {
        acquire(1, 0, "é", "z");
        acquire(2, 60, "é");
        acquire(3, 60, "z");
        assertThat(at(10_000)).containsExactly("GRANTED 3", "GRANTED 2");
    }

    @Test
    void aSetsLeaseStartsWhenItHasAllItsKeys() {
        acquire(1, 0, "b");
        acquire(2, 60, "a", "b");
        acquire(3, 60, "a");
        assertThat(at(10_000)).containsExactly("GRANTED 2");
        assertThat(at(19_999)).isEmpty();
        assertThat(at(20_000)).containsExactly("GRANTED 3");
    }

    @Test
    void droppedWaitersGetNoKeyWhoseLeaseEndsAtTheSameStep() {
        acquire(1, 0, "a");
        acquire(2, 60, "a");
        now = Duration.ofSeconds(11).toNanos();
        assertThat(apply(new Command.DropWaiters())).isEmpty();
        assertThat(table.usage().keys()).isZero();
    }

    @Test
    void keysSurviveTheShrinkingOfALargeTable() {
        int keys = 40_000;
        for (int owner = 1; owner <= keys; owner++) {
            acquire(owner, 0, "k" + owner);
        }
        for (int owner = 2; owner <= keys; owner++) {
            withdraw(owner, "k" + owner);
        }
        assertThat(acquire(2, 60, "k1")).isEmpty();
        assertThat(at(10_000)).containsExactly("GRANTED 2");
    }

    @Test
    void aVersion1SnapshotOpensWhole() throws IOException {
        apply(new Command.Configure(new TableLimits(7, 8, 9)));
        apply(new Command.RaiseTokens(41));
        acquire(1, 0, "b");
        acquire(2, 60, "b", "a");
        at(1000);
        assertThat(HexFormat.of().formatHex(Stored.bytesOf(table))).isEqualTo(VERSION_1);

        table = Stored.table(HexFormat.of().parseHex(VERSION_1));
        assertThat(table.holdings(key -> true, 9))
                .containsExactly(new Holding(LockKey.of("b"), 42, Duration.ofSeconds(9), 1, 1));
        assertThat(acquire(3, 0, "a")).containsExactly("TIMED_OUT 3");
        assertThat(at(10_000)).containsExactly("GRANTED 2");
    }

    @Test
    void aLaterVersionIsRefused() {
        assertThatThrownBy(() -> Stored.table(new byte[] {2})).hasMessageContaining("format 2");
    }
}
