package dev.ticketlock.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.front.Front;
import dev.ticketlock.server.front.Network;
import dev.ticketlock.server.front.Wire;
import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Holding;
import dev.ticketlock.server.table.LockTable;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A running lock server. By default it listens on loopback and keeps everything in memory, so its tokens rise only for
 * its own lifetime. Thread-safe; its threads are daemons. A method that asks the server waits at most 5 s.
 */
public final class LockServer implements AutoCloseable {
    private static final int ANSWER_SECONDS = 5;

    private final Network network;
    private final CommandLog log;
    private final Map<Wire, Integer> ports;
    private final @Nullable ServerMeters meters;
    private final AtomicBoolean closed = new AtomicBoolean();

    LockServer(
            Network network,
            CommandLog log,
            Map<Wire, Integer> ports,
            ServerLimits limits,
            @Nullable MeterRegistry registry) {
        this.network = network;
        this.log = log;
        this.ports = ports;
        this.meters = registry == null ? null : new ServerMeters(registry, this::usage, network.counters(), limits);
    }

    public static LockServerBuilder builder() {
        return new LockServerBuilder();
    }

    /** The port that TicketLock clients connect to. */
    public int port() {
        return port(Wire.NATIVE);
    }

    /** The port of a wire that was given to {@link LockServerBuilder#alsoListen}. */
    public int port(Wire wire) {
        Integer port = ports.get(wire);
        if (port == null) {
            throw new IllegalArgumentException("The server does not listen for that wire");
        }
        return port;
    }

    public ServerUsage usage() {
        return ask(LockTable::usage, (table, front) -> {
            return new ServerUsage(front.connections(), front.acquiresInProgress(), table);
        });
    }

    /** Up to {@code limit} of the held keys that start with the prefix, sorted. */
    public List<HeldLock> heldLocks(String prefix, int limit) {
        return ask(
                table -> table.holdings(key -> key.toString().startsWith(prefix), limit),
                (holdings, front) -> holdings.stream()
                        .sorted(Comparator.comparing(Holding::key))
                        .map(held -> new HeldLock(
                                held.key().toString(),
                                held.token(),
                                held.remaining(),
                                front.addressOf(held.connection()),
                                held.queueLength()))
                        .toList());
    }

    /**
     * Takes the key from its holder, who is not told. For tests: it breaks mutual exclusion on purpose.
     *
     * @return whether the key was held
     */
    public boolean endLease(String key) {
        LockKey wanted = LockKey.of(key);
        return ask(table -> table.holdings(wanted::equals, 1), (holdings, front) -> {
            holdings.forEach(held -> front.execute(Command.Release.byServer(held.token(), wanted)));
            return !holdings.isEmpty();
        });
    }

    /** Reads the table on its thread, then finishes on the front's. */
    private <T, R> R ask(Function<LockTable, T> ofTable, BiFunction<T, Front, R> withFront) {
        CompletableFuture<R> answer =
                log.inspect(ofTable).thenCompose(found -> network.onLoop(front -> withFront.apply(found, front)));
        return answer.orTimeout(ANSWER_SECONDS, SECONDS).join();
    }

    /** Closes the ports and the connections, and waits for the server's threads. Closing twice is harmless. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            if (meters != null) {
                meters.close();
            }
            network.close();
        }
    }
}
