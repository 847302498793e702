package dev.ticketlock.standalone.single;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.log.DirectLog;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.server.table.TableLimits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets an acquire reach the table only if the state file already covers its token and its lease. */
final class ReservingLog implements CommandLog {
    private static final Logger log = LoggerFactory.getLogger(ReservingLog.class);
    private static final int QUIET_REMINDER_SECONDS = 10;

    private final DirectLog direct;
    private final Recorder recorder;
    private final Exposure exposure;
    private final LongSupplier nanoTime;
    private final Duration quietAtStart;
    private @Nullable Listener listener;
    private volatile long startedAt;
    private int quietSecondsLogged;

    /** The recorder must already cover what the table holds. */
    ReservingLog(LockTable table, Recorder recorder, LongSupplier nanoTime) {
        this.direct = new DirectLog(table, nanoTime);
        this.recorder = recorder;
        this.exposure = new Exposure(table.lastToken(), table.longestOutstanding());
        this.nanoTime = nanoTime;
        this.quietAtStart = table.usage().quietLeft();
        this.quietSecondsLogged = Exposure.secondsRoundedUp(quietAtStart);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The ticks end with the loop.
    public void start(Listener listener, ScheduledExecutorService loop, TableLimits limits) {
        this.listener = listener;
        direct.start(listener, loop, limits);
        // After the table's clock has started, so that nothing ends here before it ends there.
        startedAt = nanoTime.getAsLong();
        loop.scheduleWithFixedDelay(this::tick, 1, 1, SECONDS);
    }

    @Override
    public void append(List<Command> commands) {
        int longestLease = 0;
        for (Command command : commands) {
            if (command instanceof Command.Acquire acquire) {
                exposure.add(acquire.waitSeconds(), acquire.leaseSeconds());
                longestLease = Math.max(longestLease, acquire.leaseSeconds());
            }
        }
        if (longestLease > 0 && !isCovered(longestLease)) {
            recorder.recordNow(needed());
        }
        if (longestLease == 0 || isCovered(longestLease)) {
            direct.append(commands);
        } else {
            appendCovered(commands);
        }
    }

    @Override
    public <T> CompletableFuture<T> inspect(Function<LockTable, T> reader) {
        return direct.inspect(reader);
    }

    @Override
    public void close() {
        direct.close();
    }

    /** Rounded up. Any thread may ask, once the log has started. */
    int quietSecondsLeft() {
        return Math.max(0, Exposure.secondsRoundedUp(quietAtStart.minusNanos(elapsed())));
    }

    /** Lowers the recorded lease, and takes the next block of tokens early. Runs on the loop, between appends. */
    void tick() {
        exposure.stamp(elapsed());
        recorder.recordSoon(needed());
        int quiet = quietSecondsLeft();
        if (quiet == 0 && quietSecondsLogged > 0) {
            log.info("The quiet time is over: granting locks");
            quietSecondsLogged = 0;
        } else if (quietSecondsLogged - quiet >= QUIET_REMINDER_SECONDS) {
            log.info("Granting nothing for another {} s", quiet);
            quietSecondsLogged = quiet;
        }
    }

    private void appendCovered(List<Command> commands) {
        for (Command command : commands) {
            if (command instanceof Command.Acquire acquire && !isCovered(acquire.leaseSeconds())) {
                requireNonNull(listener).deliver(List.of(Reply.of(Reply.Outcome.BUSY, acquire)));
            } else {
                direct.append(List.of(command));
            }
        }
    }

    private boolean isCovered(int leaseSeconds) {
        return recorder.certain().covers(exposure.highestToken(), leaseSeconds);
    }

    private Reservation needed() {
        long ceiling = recorder.certain().tokenCeiling();
        if (ceiling - exposure.highestToken() < Reservation.TOKEN_BLOCK / 2) {
            ceiling = Reservation.blockAfter(exposure.highestToken());
        }
        return new Reservation(ceiling, exposure.longestLeaseSeconds(elapsed()));
    }

    private long elapsed() {
        return nanoTime.getAsLong() - startedAt;
    }
}
