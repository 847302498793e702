package dev.ticketlock.server;

import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.log.DirectLog;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.TableLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;

/** A log that behaves as a replicated one can: it keeps commands until the test commits them, and changes role. */
public final class HeldBackLog implements CommandLog {
    private final DirectLog log = new DirectLog(new LockTable(), () -> 0);
    private final List<Command> held = new ArrayList<>();
    private Listener listener;
    private ScheduledExecutorService loop;
    private boolean holding;

    public void hold() {
        onLoop(() -> holding = true);
    }

    public void commit() {
        onLoop(() -> {
            holding = false;
            log.append(List.copyOf(held));
            held.clear();
        });
    }

    public int heldCommands() {
        return inspect(table -> held.size()).join();
    }

    public void become(Role role) {
        onLoop(() -> listener.roleChanged(role));
    }

    private void onLoop(Runnable action) {
        CompletableFuture.runAsync(action, loop).join();
    }

    @Override
    public void start(Listener listener, ScheduledExecutorService loop, TableLimits limits) {
        this.listener = listener;
        this.loop = loop;
        log.start(listener, loop, limits);
    }

    @Override
    public void append(List<Command> commands) {
        if (holding) {
            held.addAll(commands);
        } else {
            log.append(commands);
        }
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
