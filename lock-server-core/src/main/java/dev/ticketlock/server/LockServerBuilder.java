package dev.ticketlock.server;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.server.front.FrontSettings;
import dev.ticketlock.server.front.Network;
import dev.ticketlock.server.front.Wire;
import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.log.DirectLog;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link LockServer}. Suppliers are asked at each new connection, and must answer quickly. */
public final class LockServerBuilder {
    private final Map<Wire, InetSocketAddress> otherWires = new LinkedHashMap<>();
    private String host = "127.0.0.1";
    private int port = Protocol.DEFAULT_PORT;
    private ServerLimits limits = ServerLimits.defaults();
    private Supplier<List<AuthToken>> authTokens = List::of;
    private LongSupplier nanoTime = System::nanoTime;
    private @Nullable Supplier<SSLEngine> tls;
    private @Nullable MeterRegistry registry;
    private @Nullable CommandLog commandLog;

    LockServerBuilder() {}

    /** The address to listen on; loopback by default. */
    public LockServerBuilder host(String host) {
        this.host = host.strip();
        return this;
    }

    /** 5225 by default; 0 takes a free port. */
    public LockServerBuilder port(int port) {
        this.port = port;
        return this;
    }

    public LockServerBuilder limits(ServerLimits limits) {
        this.limits = limits;
        return this;
    }

    /** A client must know one of these. With none, which is the default, every client is accepted. */
    public LockServerBuilder authTokens(Supplier<List<AuthToken>> authTokens) {
        this.authTokens = authTokens;
        return this;
    }

    /** Serves every port inside TLS. */
    public LockServerBuilder tls(Supplier<SSLContext> context, boolean requireClientCertificate) {
        this.tls = () -> {
            SSLEngine engine = context.get().createSSLEngine();
            engine.setUseClientMode(false);
            engine.setNeedClientAuth(requireClientCertificate);
            return engine;
        };
        return this;
    }

    /** Registers the meters named {@code ticketlock.server.*} until the server closes. */
    public LockServerBuilder meterRegistry(MeterRegistry registry) {
        this.registry = registry;
        return this;
    }

    /** Replaces the monotonic clock, for tests. The server sees a jump within 100 ms. */
    public LockServerBuilder clock(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        return this;
    }

    /** Replaces the in-memory log. The server starts it, and closes it even if the start fails. */
    public LockServerBuilder commandLog(CommandLog commandLog) {
        this.commandLog = commandLog;
        return this;
    }

    /** Serves the same locks through another wire, on a port of its own. */
    public LockServerBuilder alsoListen(Wire wire, InetSocketAddress address) {
        otherWires.put(wire, address);
        return this;
    }

    /**
     * Returns once the ports are open.
     *
     * @throws java.io.UncheckedIOException if one cannot be opened
     */
    public LockServer start() {
        InetSocketAddress address = new InetSocketAddress(host, port);
        CommandLog log = commandLog != null ? commandLog : inMemoryLog();
        Network network = new Network(new FrontSettings(limits, authTokens, tls, nanoTime), log);
        try {
            network.start();
            Map<Wire, Integer> ports = new HashMap<>();
            ports.put(Wire.NATIVE, network.listen(Wire.NATIVE, address));
            otherWires.forEach((wire, other) -> ports.put(wire, network.listen(wire, other)));
            return new LockServer(network, log, ports, limits, registry);
        } catch (RuntimeException failure) {
            try (network) {
                throw failure;
            }
        }
    }

    private CommandLog inMemoryLog() {
        LockTable table = new LockTable();
        table.apply(new Command.RaiseTokens(DirectLog.tokenFloorFromWallClock()), 0, reply -> {});
        return new DirectLog(table, nanoTime);
    }
}
