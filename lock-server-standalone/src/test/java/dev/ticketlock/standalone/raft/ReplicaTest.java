package dev.ticketlock.standalone.raft;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.Reply;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The term rule and the lease clock, with each leader's own time injected. */
class ReplicaTest {
    private final Replica replica = new Replica();
    private long index;

    static Command.Acquire acquire(long owner, String key) {
        return new Command.Acquire(1, owner, 60, 10, LockKey.of(key), List.of());
    }

    private final class Leader {
        private final AtomicLong nanoTime;
        private final LeaseClock clock;

        Leader(long term, long nanoTimeOrigin) {
            nanoTime = new AtomicLong(nanoTimeOrigin);
            clock = new LeaseClock(term, replica.progress().clockNanos(), nanoTime::get);
        }

        Leader after(long nanos) {
            nanoTime.addAndGet(nanos);
            return this;
        }

        Entry prepare(Command... commands) {
            return new Entry(clock.term(), clock.nowNanos(), List.of(commands));
        }

        List<Reply> commit(Command... commands) {
            return replica.apply(prepare(commands), clock.term(), ++index);
        }
    }

    private int held() {
        return replica.inspect(LockTable::usage).grants();
    }

    @Test
    void aLeaseLastsExactlyItsLengthInLedTimeWhateverEachLeadersClockShows() {
        long[] origins = {Long.MAX_VALUE - SECONDS.toNanos(1), -5, Long.MIN_VALUE, SECONDS.toNanos(86_400), 0};
        new Leader(1, 42).commit(acquire(1, "key"));
        for (int i = 0; i < origins.length - 1; i++) {
            new Leader(2 + i, origins[i]).after(SECONDS.toNanos(2)).commit();
        }
        Leader last = new Leader(9, origins[origins.length - 1]);

        last.after(SECONDS.toNanos(2) - 1).commit();
        assertThat(held()).isOne();
        last.after(1).commit();
        assertThat(held()).isZero();
    }

    @Test
    void anEntryLoggedUnderAnotherTermChangesNothing() {
        Leader deposed = new Leader(1, 0);
        deposed.commit(acquire(1, "key"));
        String before = replica.digest().sha256();
        Entry stale = deposed.after(SECONDS.toNanos(100)).prepare(acquire(2, "other"));

        assertThat(replica.apply(stale, 3, ++index)).isEmpty();

        assertThat(replica.digest()).isEqualTo(new Replica.Digest(index, before));
    }

    @Test
    void anEntryLoggedUnderItsOwnTermCountsAndChangesTheDigest() {
        String before = replica.digest().sha256();

        assertThat(new Leader(1, 0).commit(acquire(1, "key")))
                .extracting(Reply::outcome)
                .containsExactly(Reply.Outcome.GRANTED);
        assertThat(replica.digest().sha256()).isNotEqualTo(before);
    }

    @Test
    void aTermsFirstEntryDropsTheWaitersBeforeAnExpiredKeyPassesOn() {
        new Leader(1, 0).commit(acquire(1, "key"), acquire(2, "key"));

        assertThat(new Leader(2, 0).after(SECONDS.toNanos(11)).commit(new Command.DropWaiters()))
                .isEmpty();

        assertThat(held()).isZero();
        assertThat(replica.progress().lastToken()).isOne();
    }

    @Test
    void aBacklogIsSplitIntoBoundedEntriesInOrder() throws IOException {
        List<Command> commands = LongStream.range(1, 30_000)
                .<Command>mapToObj(i -> acquire(i, "key" + i))
                .toList();
        Queue<Command> backlog = new ArrayDeque<>(commands);
        List<Command> unpacked = new ArrayList<>();
        while (!backlog.isEmpty()) {
            byte[] bytes = Entry.pack(3, 4, backlog);
            assertThat(bytes.length).isLessThan(Entry.FULL_BYTES + 100);
            Entry entry = Entry.unpack(bytes);
            assertThat(entry).extracting(Entry::term, Entry::clockNanos).containsExactly(3L, 4L);
            unpacked.addAll(entry.commands());
        }
        assertThat(unpacked).isEqualTo(commands);
    }

    @Test
    void anEntryOfAnotherFormatIsRefused() throws IOException {
        byte[] bytes = Entry.pack(1, 0, new ArrayDeque<>());
        bytes[0]++;
        assertThatIOException().isThrownBy(() -> Entry.unpack(bytes)).withMessageContaining("format 2");
    }
}
