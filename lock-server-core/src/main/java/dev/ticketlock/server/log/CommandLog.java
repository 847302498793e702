package dev.ticketlock.server.log;

import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.server.table.TableLimits;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;

/** Applies commands to a table in the order given, each at a time read after it was appended. */
public interface CommandLog extends AutoCloseable {
    /** The front's side. Both methods are called on the event loop. */
    interface Listener {
        /**
         * Hands over replies in log order, from within {@link #append} or later. The list is not kept.
         *
         * <p>The front releases a grant for a connection that it does not have. So a reply is delivered at most once,
         * and only on the node that appended its request.
         */
        void deliver(List<Reply> replies);

        /** A node starts as {@link Role#NO_LEADER}. When it stops serving, the front closes every connection. */
        void roleChanged(Role role);
    }

    /** Called once, off the loop, before any port is open. */
    void start(Listener listener, ScheduledExecutorService loop, TableLimits limits);

    /**
     * Called on the loop, never from within itself, after the commands were read from their sockets. The caller reuses
     * the list. A log that is not serving drops the commands.
     */
    void append(List<Command> commands);

    /** Runs a reader between two commands, on the thread that owns the table. Any thread may call this. */
    <T> CompletableFuture<T> inspect(Function<LockTable, T> reader);

    /** Called off the loop, which still runs, once every connection is closed. */
    @Override
    void close();
}
