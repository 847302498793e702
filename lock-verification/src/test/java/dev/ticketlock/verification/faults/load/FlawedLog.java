package dev.ticketlock.verification.faults.load;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.log.DirectLog;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Command.Acquire;
import dev.ticketlock.server.table.Command.Release;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.server.table.Reply.Outcome;
import dev.ticketlock.server.table.TableLimits;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;

/** The real lock table behind a log that has one bug. */
final class FlawedLog implements CommandLog {
    enum Bug {
        NONE,
        /** The lease clock runs at four times the speed. */
        SHORT_LEASES,
        /** Each election gives the leases their time back. */
        RENEWED_LEASES,
        /** A set takes only the key that its replies name. */
        PARTIAL_SETS,
        /** A release frees the key whatever its token. */
        UNCHECKED_RELEASE,
        /** Tokens come from a counter of one bit. */
        WRAPPING_TOKENS,
        /** A request that times out is given its keys all the same, as soon as they are released. */
        GRANT_AFTER_TIMEOUT,
        /** Every key goes to whoever asks, with the same token. */
        NO_LOCKING
    }

    private final Bug bug;
    private final DirectLog log = new DirectLog(new LockTable(), this::clock);
    private final Map<Command, Command.Request> originals = new IdentityHashMap<>();
    private final Map<LockKey, Long> latestTokens = new HashMap<>();
    private final Map<LockKey, Acquire> timedOut = new HashMap<>();
    private final long start = System.nanoTime();
    private volatile long termStart = start;

    FlawedLog(Bug bug) {
        this.bug = bug;
    }

    void holdElection() {
        termStart = System.nanoTime();
    }

    private long clock() {
        return switch (bug) {
            case SHORT_LEASES -> (System.nanoTime() - start) * 4;
            case RENEWED_LEASES -> System.nanoTime() - termStart;
            default -> System.nanoTime();
        };
    }

    @Override
    public void start(Listener front, ScheduledExecutorService loop, TableLimits limits) {
        Listener tampering = new Listener() {
            @Override
            public void deliver(List<Reply> replies) {
                front.deliver(replies.stream()
                        .filter(reply -> originals.containsKey(reply.request()))
                        .map(FlawedLog.this::tamper)
                        .toList());
            }

            @Override
            public void roleChanged(Role role) {
                front.roleChanged(role);
            }
        };
        log.start(tampering, loop, limits);
    }

    @Override
    public void append(List<Command> commands) {
        for (Command command : List.copyOf(commands)) {
            if (command instanceof Command.Request request) {
                Command.Request changed = tamper(request);
                originals.put(changed, request);
                log.append(List.of(changed));
            } else {
                log.append(List.of(command));
            }
            if (command instanceof Release release && timedOut.containsKey(release.key())) {
                log.append(List.of(timedOut.remove(release.key())));
            }
        }
    }

    private Command.Request tamper(Command.Request request) {
        if (request instanceof Acquire acquire && bug == Bug.PARTIAL_SETS) {
            return with(acquire, acquire.waitSeconds(), List.of());
        }
        if (request instanceof Acquire acquire && bug == Bug.NO_LOCKING) {
            return with(acquire, 0, acquire.set());
        }
        if (request instanceof Release release && (bug == Bug.UNCHECKED_RELEASE || bug == Bug.WRAPPING_TOKENS)) {
            long token = latestTokens.getOrDefault(release.key(), release.token());
            return new Release(release.connection(), release.id(), token, release.key(), release.set());
        }
        return request;
    }

    private Reply tamper(Reply reply) {
        Command.Request request = originals.remove(reply.request());
        if (!(request instanceof Acquire acquire)) {
            return Reply.of(reply.outcome(), request);
        }
        if (bug == Bug.NO_LOCKING) {
            return new Reply(Outcome.GRANTED, request, 1);
        }
        if (reply.outcome() == Outcome.TIMED_OUT && bug == Bug.GRANT_AFTER_TIMEOUT) {
            timedOut.put(acquire.key(), acquire);
        }
        if (reply.outcome() != Outcome.GRANTED) {
            return Reply.of(reply.outcome(), request);
        }
        latestTokens.put(acquire.key(), reply.token());
        acquire.set().forEach(key -> latestTokens.put(key, reply.token()));
        return new Reply(Outcome.GRANTED, request, bug == Bug.WRAPPING_TOKENS ? 1 + reply.token() % 2 : reply.token());
    }

    private static Acquire with(Acquire acquire, int waitSeconds, List<LockKey> set) {
        return new Acquire(
                acquire.connection(), acquire.owner(), waitSeconds, acquire.leaseSeconds(), acquire.key(), set);
    }

    @Override
    public <T> CompletableFuture<T> inspect(Function<LockTable, T> reader) {
        return log.inspect(reader);
    }

    @Override
    public void close() {
        log.close();
    }
}
