package dev.ticketlock.standalone.single;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.server.table.TableLimits;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;

/** Stands in for the front and its event loop. Time moves only when the test says so. */
final class ManualLoop implements CommandLog.Listener {
    static final long CONNECTION = 7;

    final List<Reply> replies = new ArrayList<>();
    private final EmbeddedChannel channel = new EmbeddedChannel();
    private CommandLog log;
    private long nanoTime = -123_456_789_000L;
    private long owner;

    long nanoTime() {
        return nanoTime;
    }

    void start(CommandLog started) {
        log = started;
        channel.freezeTime();
        log.start(this, channel.eventLoop(), new TableLimits(1000, 1000, 1000));
        channel.runPendingTasks();
    }

    /** One jump, as after a pause: what has come due runs only at its end. */
    void jump(long millis) {
        nanoTime += MILLISECONDS.toNanos(millis);
        channel.advanceTimeBy(millis, MILLISECONDS);
        channel.runPendingTasks();
    }

    void pass(long millis) {
        for (long left = millis; left > 0; left -= 100) {
            jump(Math.min(100, left));
        }
    }

    Command.Acquire acquire(String key, int waitSeconds, int leaseSeconds) {
        return new Command.Acquire(CONNECTION, ++owner, waitSeconds, leaseSeconds, LockKey.of(key), List.of());
    }

    /** Returns the last reply so far, which is the command's own unless it waits. */
    Reply send(Command... commands) {
        log.append(List.of(commands));
        return replies.isEmpty() ? null : replies.get(replies.size() - 1);
    }

    /** One attempt that never queues. */
    Reply attempt(String key, int leaseSeconds) {
        return send(acquire(key, 0, leaseSeconds));
    }

    Reply release(Reply grant) {
        return send(Command.Release.byServer(grant.token(), ((Command.Acquire) grant.request()).key()));
    }

    @Override
    public void deliver(List<Reply> delivered) {
        replies.addAll(delivered);
    }

    @Override
    public void roleChanged(Role role) {}
}
