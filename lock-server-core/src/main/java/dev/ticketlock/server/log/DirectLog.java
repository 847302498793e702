package dev.ticketlock.server.log;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.server.table.TableLimits;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The log of a single node: it applies commands at once, on the event loop, and stores nothing. */
public final class DirectLog implements CommandLog {
    /** Shorter than any wait or lease, so a command never has to move the timer. */
    private static final long LONGEST_SLEEP_NANOS = MILLISECONDS.toNanos(100);

    private final LockTable table;
    private final LongSupplier nanoTime;
    private @Nullable Listener listener;
    private @Nullable ScheduledExecutorService loop;
    private long clockOffset;
    private volatile boolean closed;

    /** The table's clock stands still until {@link #start}. From then on only the loop may touch the table. */
    public DirectLog(LockTable table, LongSupplier nanoTime) {
        this.table = table;
        this.nanoTime = nanoTime;
    }

    /** Where a counter without a stored past starts. It spares a developer's database repeated tokens, no more. */
    public static long tokenFloorFromWallClock() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    @Override
    public void start(Listener listener, ScheduledExecutorService loop, TableLimits limits) {
        this.listener = listener;
        this.loop = loop;
        clockOffset = table.clock() - nanoTime.getAsLong();
        loop.execute(() -> {
            append(List.of(new Command.DropWaiters(), new Command.Configure(limits)));
            listener.roleChanged(Role.SERVING);
            tick();
        });
    }

    @Override
    public void append(List<Command> commands) {
        List<Reply> replies = new ArrayList<>(commands.size() + 1);
        Consumer<Reply> collect = replies::add;
        long now = now();
        for (Command command : commands) {
            table.apply(command, now, collect);
        }
        requireNonNull(listener).deliver(replies);
    }

    @Override
    public <T> CompletableFuture<T> inspect(Function<LockTable, T> reader) {
        return CompletableFuture.supplyAsync(
                () -> {
                    advance();
                    return reader.apply(table);
                },
                requireNonNull(loop));
    }

    @Override
    public void close() {
        closed = true;
    }

    private long now() {
        return nanoTime.getAsLong() + clockOffset;
    }

    private void advance() {
        List<Reply> replies = new ArrayList<>();
        table.advance(now(), replies::add);
        requireNonNull(listener).deliver(replies);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void tick() {
        if (closed) {
            return;
        }
        try {
            advance();
        } finally {
            long sleep = Math.min(LONGEST_SLEEP_NANOS, table.nextDeadline() - now());
            requireNonNull(loop).schedule(this::tick, sleep, NANOSECONDS);
        }
    }
}
