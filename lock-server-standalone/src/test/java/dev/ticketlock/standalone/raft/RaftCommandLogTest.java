package dev.ticketlock.standalone.raft;

import static dev.ticketlock.standalone.raft.ReplicaTest.acquire;
import static dev.ticketlock.standalone.raft.TestCluster.await;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.server.table.TableLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test plays Raft: it decides who leads, what commits and what time it is. */
class RaftCommandLogTest implements RaftCommandLog.Consensus, CommandLog.Listener {
    private static final TableLimits LIMITS = new TableLimits(100, 100, 100);

    private record Proposal(Entry entry, CompletableFuture<Void> outcome) {}

    private final AtomicLong nanoTime = new AtomicLong(-77);
    private final BlockingQueue<Proposal> proposals = new LinkedBlockingQueue<>();
    private final List<Object> heard = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService loop = Executors.newSingleThreadScheduledExecutor();
    private final Replica replica = new Replica();
    private final RaftCommandLog log = new RaftCommandLog(replica, 0, nanoTime::get, Runnable::run, () -> {});
    private volatile OptionalLong ledTerm = OptionalLong.of(1);
    private long index;

    @Override
    public OptionalLong ledTerm() {
        return ledTerm;
    }

    @Override
    public Role redirect() {
        return Role.NO_LEADER;
    }

    @Override
    public CompletableFuture<?> propose(byte[] entry) throws IOException {
        Proposal proposal = new Proposal(Entry.unpack(entry), new CompletableFuture<>());
        proposals.add(proposal);
        return proposal.outcome();
    }

    @Override
    public void deliver(List<Reply> replies) {
        replies.forEach(reply -> heard.add(reply.outcome()));
    }

    @Override
    public void roleChanged(Role role) {
        heard.add(role);
    }

    @BeforeEach
    void lead() throws Exception {
        log.start(this, loop, LIMITS);
        log.review(this);
        commit(next());
        assertThat(hear()).containsExactly(Role.SERVING);
    }

    @AfterEach
    void stop() {
        ledTerm = OptionalLong.empty();
        log.review(this);
        loop.shutdown();
    }

    private void append(Command... commands) throws Exception {
        loop.submit(() -> log.append(List.of(commands))).get();
    }

    private Proposal next() throws InterruptedException {
        Proposal proposal = proposals.poll(TestCluster.PATIENCE.toSeconds(), SECONDS);
        assertThat(proposal).isNotNull();
        return proposal;
    }

    private void commit(Proposal proposal) {
        long term = proposal.entry().term();
        log.committed(term, replica.apply(proposal.entry(), term, ++index));
        proposal.outcome().complete(null);
    }

    /** What the front has been told since the last call. */
    private List<Object> hear() throws Exception {
        loop.submit(() -> {}).get();
        List<Object> news = List.copyOf(heard);
        heard.clear();
        return news;
    }

    private void awaitNewReign() {
        await().until(() -> {
            log.review(this);
            return log.role().serving();
        });
    }

    @Test
    void aGrantIsStampedAfterItsArrivalAndAnsweredOnlyOnceCommitted() throws Exception {
        nanoTime.addAndGet(500);
        append(acquire(1, "key"));
        Proposal proposal = next();

        assertThat(proposal.entry()).isEqualTo(new Entry(1, 500, List.of(acquire(1, "key"))));
        assertThat(hear()).isEmpty();
        commit(proposal);
        assertThat(hear()).containsExactly(Reply.Outcome.GRANTED);
    }

    @Test
    void commandsGatherIntoOneEntryWhileOthersAreUnderWay() throws Exception {
        List<Proposal> underWay = new ArrayList<>();
        for (int i = 0; i < Reign.MAX_ENTRIES_IN_FLIGHT; i++) {
            append(new Command.Probe(1, i));
            underWay.add(next());
        }
        append(acquire(1, "a"));
        append(acquire(2, "b"));
        commit(underWay.get(0));

        assertThat(next().entry().commands()).containsExactly(acquire(1, "a"), acquire(2, "b"));
    }

    @Test
    void ticksCarryTimeWhileALeaseRunsAndEndItAtItsDeadline() throws Exception {
        append(acquire(1, "key"), acquire(2, "key"));
        commit(next());
        hear();

        nanoTime.set(-77 + SECONDS.toNanos(10) - 1);
        commit(next());
        assertThat(hear()).isEmpty();
        nanoTime.incrementAndGet();
        Proposal tick = next();
        assertThat(tick.entry()).isEqualTo(new Entry(1, SECONDS.toNanos(10), List.of()));
        commit(tick);
        assertThat(hear()).containsExactly(Reply.Outcome.GRANTED);
    }

    @Test
    void aFailedProposalClosesTheClientsAndTheSameTermKeepsItsClock() throws Exception {
        append(acquire(1, "key"));
        next().outcome().completeExceptionally(new IOException("stepping down"));
        append(acquire(2, "after-the-gap"));
        nanoTime.addAndGet(900);
        awaitNewReign();

        assertThat(hear()).containsExactly(Role.NO_LEADER, Role.SERVING);
        assertThat(next().entry())
                .isEqualTo(new Entry(
                        1,
                        900,
                        List.of(new Command.DropWaiters(), new Command.Configure(LIMITS), new Command.RaiseTokens(0))));
    }

    @Test
    void aNewTermGoesOnFromTheReplicatedClockAndDeliversNoOtherLeadersReplies() throws Exception {
        Entry foreign = new Entry(2, 30, List.of(acquire(1, "key")));
        log.committed(2, replica.apply(foreign, 2, ++index));
        nanoTime.addAndGet(SECONDS.toNanos(1000));
        ledTerm = OptionalLong.of(3);
        log.review(this);
        awaitNewReign();

        assertThat(hear()).containsExactly(Role.NO_LEADER, Role.SERVING);
        assertThat(next().entry()).extracting(Entry::term, Entry::clockNanos).containsExactly(3L, 30L);
    }

    @Test
    void aHandOverAnswersWhatIsUnderWayBeforeItClosesTheClients() throws Exception {
        append(acquire(1, "key"));
        Proposal underWay = next();
        Thread handOver = Threads.start("hand-over", log::suspend);
        await().until(() -> handOver.getState() == Thread.State.TIMED_WAITING);
        append(acquire(2, "too-late"));
        commit(underWay);
        handOver.join();
        log.review(this);

        assertThat(hear()).containsExactly(Reply.Outcome.GRANTED, Role.NO_LEADER);
        assertThat(proposals).isEmpty();
        log.resume();
        awaitNewReign();
    }
}
