package dev.ticketlock.server.table;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.table.Command.Acquire;
import dev.ticketlock.server.table.Reply.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The rules without limits, in the plainest way: one list that is searched for everything. */
final class NaiveTable {
    private static final long SECOND = 1_000_000_000L;

    /** In order of arrival. */
    private final List<Entry> entries = new ArrayList<>();

    private final List<LockKey> freed = new ArrayList<>();
    private List<Reply> replies;
    private long now;
    private long lastToken;
    private long joins;
    private long quietUntil;
    private boolean quiet;

    private static final class Entry {
        Acquire request;
        List<LockKey> taken = new ArrayList<>();
        List<LockKey> missing;
        long token;
        long deadline;
        long joined;

        boolean waits() {
            return token == 0;
        }
    }

    int grants() {
        return (int) entries.stream().filter(entry -> !entry.waits()).count();
    }

    int waitingKeys() {
        return entries.stream()
                .filter(Entry::waits)
                .mapToInt(entry -> entry.request.keyCount())
                .sum();
    }

    List<Reply> apply(Command command, long time) {
        replies = new ArrayList<>();
        if (command instanceof Command.DropWaiters) {
            waiters(entry -> true).forEach(this::remove);
        }
        advance(time);
        if (command instanceof Acquire acquire) {
            acquire(acquire);
        } else if (command instanceof Command.Release release) {
            Optional<Entry> held = first(entry -> !entry.waits()
                    && entry.token == release.token()
                    && entry.taken.stream()
                            .anyMatch(key ->
                                    key.equals(release.key()) || release.set().contains(key)));
            held.ifPresent(this::remove);
            replies.add(Reply.of(held.isPresent() ? Outcome.RELEASED : Outcome.NOT_HELD, release));
        } else if (command instanceof Command.Withdraw withdraw) {
            withdraw(withdraw);
        } else if (command instanceof Command.Probe probe) {
            replies.add(Reply.of(Outcome.PROBED, probe));
        } else if (command instanceof Command.Disconnect closed) {
            waiters(entry -> entry.request.connection() == closed.connection()).forEach(this::remove);
        } else if (command instanceof Command.RaiseTokens raise) {
            lastToken = Math.max(lastToken, raise.floor());
        } else if (command instanceof Command.Quiet start) {
            quietUntil = Math.max(quietUntil, now + start.nanos());
            quiet = true;
        }
        passOn();
        return replies;
    }

    private void advance(long time) {
        now = Math.max(now, time);
        List<Entry> due = entries.stream()
                .filter(entry -> entry.deadline <= now)
                .sorted(Comparator.comparing((Entry entry) -> !entry.waits()).thenComparing(entry -> entry.deadline))
                .toList();
        for (Entry entry : due) {
            remove(entry);
            if (entry.waits()) {
                refuse(entry.request);
            }
        }
        if (quiet && quietUntil <= now) {
            quiet = false;
            waiters(entry -> true).forEach(entry -> freed.add(entry.missing.get(0)));
        }
        passOn();
    }

    private void acquire(Acquire request) {
        Entry entry = new Entry();
        entry.request = request;
        entry.missing = new ArrayList<>(request.set().isEmpty() ? List.of(request.key()) : request.set());
        entry.deadline = now + request.waitSeconds() * SECOND - SECOND / 10;
        if (request.waitSeconds() == 0 && !entry.missing.stream().allMatch(this::isFree)) {
            refuse(request);
        } else {
            entries.add(entry);
            takeFreeKeys(entry);
        }
    }

    private void withdraw(Command.Withdraw withdraw) {
        Predicate<Entry> named = entry -> entry.request.connection() == withdraw.target()
                && entry.request.owner() == withdraw.owner()
                && entry.request.key().equals(withdraw.key());
        for (Entry waiter : waiters(named)) {
            remove(waiter);
            replies.add(Reply.of(quiet ? Outcome.BUSY : Outcome.CANCELLED, waiter.request));
        }
        first(named).ifPresent(this::remove);
        replies.add(Reply.of(Outcome.WITHDRAWN, withdraw));
    }

    private void refuse(Acquire request) {
        replies.add(Reply.of(quiet ? Outcome.BUSY : Outcome.TIMED_OUT, request));
    }

    private void takeFreeKeys(Entry entry) {
        entry.joined = 0;
        while (!entry.missing.isEmpty() && isFree(entry.missing.get(0))) {
            entry.taken.add(entry.missing.remove(0));
        }
        entry.joined = ++joins;
        if (entry.missing.isEmpty()) {
            entry.token = ++lastToken;
            entry.deadline = now + entry.request.leaseSeconds() * SECOND;
            replies.add(new Reply(Outcome.GRANTED, entry.request, entry.token));
        }
    }

    private void remove(Entry entry) {
        entries.remove(entry);
        freed.addAll(entry.taken);
    }

    private void passOn() {
        while (!freed.isEmpty()) {
            LockKey key = freed.remove(0);
            if (!quiet && !isTaken(key) && !queue(key).isEmpty()) {
                Entry next = queue(key).get(0);
                next.taken.add(next.missing.remove(0));
                takeFreeKeys(next);
            }
        }
    }

    private boolean isFree(LockKey key) {
        return !quiet && !isTaken(key) && queue(key).isEmpty();
    }

    private boolean isTaken(LockKey key) {
        return first(entry -> entry.taken.contains(key)).isPresent();
    }

    private List<Entry> queue(LockKey key) {
        return waiters(entry -> entry.joined != 0 && entry.missing.get(0).equals(key));
    }

    private List<Entry> waiters(Predicate<Entry> filter) {
        return entries.stream()
                .filter(Entry::waits)
                .filter(filter)
                .sorted(Comparator.comparing(entry -> entry.joined))
                .toList();
    }

    private Optional<Entry> first(Predicate<Entry> filter) {
        return entries.stream().filter(filter).findFirst();
    }
}
