package dev.ticketlock.server.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.table.Command.Acquire;
import dev.ticketlock.server.table.Reply.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LockTableModelTest {
    private static final int STEPS = 10_000;

    private final List<Acquire> acquires = new ArrayList<>();
    private final List<Reply> grants = new ArrayList<>();
    private final Set<Outcome> seen = EnumSet.noneOf(Outcome.class);
    private Random random;
    private long now;

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void answersAsTheNaiveTableDoesAndLeavesNothingBehind(long seed) {
        random = new Random(seed);
        LockTable table = new LockTable();
        NaiveTable reference = new NaiveTable();
        for (int step = 0; step < STEPS; step++) {
            Command command = nextCommand(2 + (int) seed * 2);
            assertThat(apply(table, command)).as("step %d: %s", step, command).isEqualTo(reference.apply(command, now));
            assertThat(table.usage().grants()).isEqualTo(reference.grants());
            assertThat(table.usage().waiters()).isEqualTo(reference.waitingKeys());
        }
        assertThat(seen).containsExactly(Outcome.values());

        table.advance(now + Duration.ofMinutes(10).toNanos(), reply -> {});
        assertThat(table.usage()).isEqualTo(new TableUsage(0, 0, 0, table.lastToken(), Duration.ZERO));
        assertThat(table.state.waiters.queueCount()).isZero();
        assertThat(table.state.waiters.all()).isEmpty();
        assertThat(table.nextDeadline()).isEqualTo(Long.MAX_VALUE);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {11, 12, 13})
    void aReplicaFedStoredCommandsAndSnapshotsAgreesAndTheLimitsHold(long seed) throws IOException {
        random = new Random(seed);
        LockTable leader = new LockTable();
        apply(leader, new Command.Configure(new TableLimits(12, 10, 3)));
        LockTable replica = Stored.table(Stored.bytesOf(leader));
        for (int step = 0; step < STEPS; step++) {
            Command command = nextCommand(20);
            assertThat(apply(replica, Stored.command(Stored.bytesOf(command)))).isEqualTo(apply(leader, command));
            assertThat(leader.state.occupants.size()).isLessThanOrEqualTo(12);
            assertThat(leader.usage().waiters()).isLessThanOrEqualTo(10);
            if (random.nextInt(10) == 0) {
                assertThat(Stored.bytesOf(replica)).isEqualTo(Stored.bytesOf(leader));
                replica = Stored.table(Stored.bytesOf(replica));
            }
        }
    }

    private List<Reply> apply(LockTable table, Command command) {
        List<Reply> replies = new ArrayList<>();
        table.apply(command, now, replies::add);
        for (Reply reply : replies) {
            seen.add(reply.outcome());
            if (reply.outcome() == Outcome.GRANTED) {
                grants.add(reply);
            }
        }
        return replies;
    }

    /** Time moves in tenths of a second, and often not at all, so that many deadlines are equal. */
    private Command nextCommand(int keyCount) {
        now += random.nextInt(4) == 0 ? 100_000_000L * (random.nextInt(20) == 0 ? 15 : 1) : 0;
        long connection = 1 + random.nextInt(4);
        int choice = grants.isEmpty() ? 0 : random.nextInt(1000);
        if (choice < 480) {
            return nextAcquire(connection, keyCount);
        } else if (choice < 830) {
            Reply grant = recent(grants);
            LockKey key = random.nextBoolean() ? ((Acquire) grant.request()).key() : key(keyCount);
            List<LockKey> more = random.nextInt(4) == 0 ? List.of(key, key(keyCount)) : List.of();
            return new Command.Release(connection, 1, grant.token(), key, more);
        } else if (choice < 940) {
            Acquire acquire = recent(acquires);
            LockKey key = random.nextInt(4) == 0 ? key(keyCount) : acquire.key();
            return new Command.Withdraw(connection, acquire.connection(), acquire.owner(), key);
        } else if (choice < 970) {
            return new Command.Disconnect(connection);
        } else if (choice < 985) {
            return new Command.Probe(connection, choice);
        } else if (choice < 992) {
            return new Command.DropWaiters();
        }
        return choice < 997 ? new Command.RaiseTokens(random.nextInt(STEPS)) : new Command.Quiet(1_500_000_000L);
    }

    private Acquire nextAcquire(long connection, int keyCount) {
        List<LockKey> keys = Stream.generate(() -> key(keyCount))
                .limit(random.nextBoolean() ? 1 : 2 + random.nextInt(3))
                .toList();
        List<LockKey> set = keys.size() == 1 ? List.of() : Acquire.setOf(keys);
        // Few owners, so that some repeat.
        long owner = random.nextInt(16) - 8;
        acquires.add(new Acquire(connection, owner, random.nextInt(4), 1 + random.nextInt(3), keys.get(0), set));
        return acquires.get(acquires.size() - 1);
    }

    private LockKey key(int keyCount) {
        return LockKey.of("k" + random.nextInt(keyCount));
    }

    private <T> T recent(List<T> all) {
        return all.get(all.size() - 1 - random.nextInt(Math.min(all.size(), 6)));
    }
}
