package dev.ticketlock.server.table;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.server.table.Claim.Grant;
import dev.ticketlock.server.table.Claim.Waiter;
import dev.ticketlock.server.table.Command.Acquire;
import dev.ticketlock.server.table.Command.Release;
import dev.ticketlock.server.table.Command.Withdraw;
import dev.ticketlock.server.table.Reply.Outcome;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rules of the lock, as a deterministic state machine for one thread at a time.
 *
 * <p>Time is the table's own <em>lease clock</em>, in nanoseconds. It starts at 0 and never goes back: the caller
 * continues it from {@link #clock()}, so that time in which no server ran never counts against a lease.
 */
public final class LockTable {
    private static final long TIMEOUT_MARGIN_NANOS = MILLISECONDS.toNanos(Protocol.TIMEOUT_MARGIN_MILLIS);

    final TableState state;

    /** Keys wait here until a step has removed all that it removes. Empty between commands. */
    private final ArrayDeque<LockKey> freed = new ArrayDeque<>();

    /** An empty table without limits, whose first token is 1. */
    public LockTable() {
        this(new TableState());
    }

    LockTable(TableState state) {
        this.state = state;
    }

    /** Moves time on to {@code now}, then applies the command. The consumer must not call back into the table. */
    public void apply(Command command, long now, Consumer<Reply> replies) {
        if (command instanceof Command.DropWaiters) {
            state.waiters.all().forEach(this::dismiss);
        }
        advance(now, replies);
        if (command instanceof Acquire acquire) {
            acquire(acquire, replies);
        } else if (command instanceof Release release) {
            replies.accept(Reply.of(release(release) ? Outcome.RELEASED : Outcome.NOT_HELD, release));
        } else if (command instanceof Command.Probe probe) {
            replies.accept(Reply.of(Outcome.PROBED, probe));
        } else if (command instanceof Withdraw withdraw) {
            withdraw(withdraw, replies);
        } else if (command instanceof Command.Disconnect disconnect) {
            state.waiters.of(disconnect.connection()).forEach(this::dismiss);
        } else if (command instanceof Command.RaiseTokens raise) {
            // Each waiter was promised a token.
            state.lastToken = Math.max(state.lastToken, Math.min(raise.floor(), Long.MAX_VALUE - waitingRequests()));
        } else if (command instanceof Command.Configure configure) {
            state.limits = configure.limits();
        } else if (command instanceof Command.Quiet quiet && quiet.nanos() > quietLeft()) {
            state.quietUntil = state.clock + quiet.nanos();
        }
        passOn(replies);
    }

    /** Ends the waits, leases and quiet time that are due. */
    public void advance(long now, Consumer<Reply> replies) {
        state.clock = Math.max(state.clock, now);
        if (nextDeadline() <= state.clock) {
            expire(replies);
        }
        passOn(replies);
    }

    /** When {@link #advance} next has work, or {@link Long#MAX_VALUE} if the table is idle. */
    public long nextDeadline() {
        return Math.min(
                state.quietUntil, Math.min(state.leases.nextDeadline(), state.waiters.deadlines.nextDeadline()));
    }

    public long clock() {
        return state.clock;
    }

    public long lastToken() {
        return state.lastToken;
    }

    /** The acquires that wait. Each may still draw one token. */
    public int waitingRequests() {
        return state.waiters.deadlines.size();
    }

    public TableUsage usage() {
        return new TableUsage(
                state.keysInUse(),
                state.leases.size(),
                state.waiters.weight(),
                state.lastToken,
                Duration.ofNanos(quietLeft()));
    }

    /** The time until the last lease and the quiet time are over. Visits every grant. */
    public Duration longestOutstanding() {
        long end = state.clock + quietLeft();
        for (Grant grant : state.leases.grants()) {
            end = Math.max(end, grant.deadline);
        }
        return Duration.ofNanos(end - state.clock);
    }

    /** Up to {@code limit} of the granted keys that pass the filter, in no useful order. */
    public List<Holding> holdings(Predicate<LockKey> filter, int limit) {
        List<Holding> found = new ArrayList<>();
        for (Grant grant : state.leases.grants()) {
            for (int i = 0; i < grant.request.keyCount(); i++) {
                if (found.size() >= limit) {
                    return found;
                }
                LockKey key = grant.request.keyAt(i);
                if (filter.test(key)) {
                    Duration remaining = Duration.ofNanos(grant.deadline - state.clock);
                    int queueLength = state.waiters.queueLength(key);
                    found.add(new Holding(key, grant.token, remaining, grant.request.connection(), queueLength));
                }
            }
        }
        return found;
    }

    private long quietLeft() {
        return state.isQuiet() ? state.quietUntil - state.clock : 0;
    }

    private void acquire(Acquire request, Consumer<Reply> replies) {
        boolean mustWait = false;
        for (int i = 0; i < request.keyCount() && !mustWait; i++) {
            mustWait = !state.isFree(request.keyAt(i));
        }
        if (mustWait && request.waitSeconds() == 0) {
            replies.accept(notGranted(request));
            return;
        }
        if (!state.admits(request, mustWait)) {
            replies.accept(Reply.of(Outcome.BUSY, request));
            return;
        }
        if (mustWait) {
            long deadline = state.clock + SECONDS.toNanos(request.waitSeconds()) - TIMEOUT_MARGIN_NANOS;
            Waiter waiter = new Waiter(request, ++state.sequence, deadline);
            state.waiters.add(waiter);
            proceed(waiter, replies);
        } else {
            grant(request, ++state.sequence, replies);
        }
        state.observeGrowth();
    }

    /** A timeout says that another holds the key. In the quiet time that would make every node skip its job. */
    private Reply notGranted(Acquire request) {
        return Reply.of(state.isQuiet() ? Outcome.BUSY : Outcome.TIMED_OUT, request);
    }

    /** Reserves free keys in order, up to the first that must be waited for. */
    private void proceed(Waiter waiter, Consumer<Reply> replies) {
        Acquire request = waiter.request;
        while (waiter.reserved < request.keyCount()) {
            LockKey key = request.keyAt(waiter.reserved);
            if (!state.isFree(key)) {
                state.waiters.joinQueue(waiter, ++state.sequence);
                return;
            }
            reserve(waiter, key);
        }
        state.waiters.remove(waiter);
        grant(request, waiter.arrival, replies);
    }

    private void reserve(Waiter waiter, LockKey key) {
        state.occupants.put(key, waiter);
        waiter.reserved++;
    }

    private void grant(Acquire request, long arrival, Consumer<Reply> replies) {
        long deadline = state.clock + SECONDS.toNanos(request.leaseSeconds());
        state.hold(new Grant(request, arrival, deadline, ++state.lastToken));
        replies.accept(new Reply(Outcome.GRANTED, request, state.lastToken));
    }

    private boolean release(Release request) {
        Grant grant = heldWith(request.token(), request.key());
        for (int i = 0; grant == null && i < request.set().size(); i++) {
            grant = heldWith(request.token(), request.set().get(i));
        }
        if (grant != null) {
            end(grant);
        }
        return grant != null;
    }

    private @Nullable Grant heldWith(long token, LockKey key) {
        return state.occupants.get(key) instanceof Grant grant && grant.token == token ? grant : null;
    }

    private void withdraw(Withdraw request, Consumer<Reply> replies) {
        for (Waiter waiter : state.waiters.of(request.target(), request.owner())) {
            if (waiter.request.key().equals(request.key())) {
                dismiss(waiter);
                // A client withdraws at its deadline, and takes a bare answer for a timeout.
                replies.accept(Reply.of(state.isQuiet() ? Outcome.BUSY : Outcome.CANCELLED, waiter.request));
            }
        }
        if (state.occupants.get(request.key()) instanceof Grant grant
                && grant.request.connection() == request.target()
                && grant.request.owner() == request.owner()
                && grant.request.key().equals(request.key())) {
            end(grant);
        }
        replies.accept(Reply.of(Outcome.WITHDRAWN, request));
    }

    /** Waits end first: after a pause, a key must not go to a client that has already given up. */
    private void expire(Consumer<Reply> replies) {
        Waiter waiter;
        while ((waiter = state.waiters.deadlines.firstDue(state.clock)) != null) {
            dismiss(waiter);
            replies.accept(notGranted(waiter.request));
        }
        Grant grant;
        while ((grant = state.leases.firstDue(state.clock)) != null) {
            end(grant);
        }
        if (state.quietUntil <= state.clock) {
            state.quietUntil = TableState.NOT_QUIET;
            state.waiters.all().forEach(queued -> freed.add(queued.request.keyAt(queued.reserved)));
        }
    }

    private void end(Grant grant) {
        state.leases.remove(grant);
        vacate(grant, grant.request.keyCount());
    }

    private void dismiss(Waiter waiter) {
        state.waiters.leaveQueue(waiter);
        state.waiters.remove(waiter);
        vacate(waiter, waiter.reserved);
    }

    private void vacate(Claim claim, int count) {
        for (int i = 0; i < count; i++) {
            LockKey key = claim.request.keyAt(i);
            state.occupants.remove(key);
            if (state.waiters.first(key) != null) {
                freed.add(key);
            }
        }
    }

    /** Gives each freed key to the first in its queue. */
    private void passOn(Consumer<Reply> replies) {
        LockKey key;
        while ((key = freed.poll()) != null) {
            Waiter next = state.waiters.first(key);
            if (next != null && !state.isQuiet() && state.occupants.get(key) == null) {
                state.waiters.leaveQueue(next);
                reserve(next, key);
                proceed(next, replies);
            }
        }
    }
}
