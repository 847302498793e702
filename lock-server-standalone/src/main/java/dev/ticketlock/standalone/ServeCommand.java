package dev.ticketlock.standalone;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.server.LockServerBuilder;
import dev.ticketlock.server.ServerLimits;
import dev.ticketlock.server.front.Wire;
import dev.ticketlock.standalone.admin.AdminServer;
import dev.ticketlock.standalone.config.AuthOptions;
import dev.ticketlock.standalone.config.Converters;
import dev.ticketlock.standalone.config.Environment;
import dev.ticketlock.standalone.config.LimitOptions;
import dev.ticketlock.standalone.config.Listening;
import dev.ticketlock.standalone.config.LogLevel;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.config.PemFiles;
import dev.ticketlock.standalone.config.StopSignal;
import dev.ticketlock.standalone.config.TlsOptions;
import dev.ticketlock.standalone.node.NodeContext;
import dev.ticketlock.standalone.node.NodeMode;
import dev.ticketlock.standalone.raft.ClusterOptions;
import dev.ticketlock.standalone.single.SingleNode;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Puts a server together, and runs it until SIGTERM. Every setting is checked before the data directory is opened. */
@Command(name = "serve", description = "Run a lock server.")
final class ServeCommand implements Runnable {
    /** Leaves more tokens than any server can use. */
    private static final long MAX_TOKEN_FLOOR = 9_000_000_000_000_000_000L;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--listen", paramLabel = "HOST:PORT", description = "For clients. Default: 127.0.0.1:5225.")
    private Address listen = new Address("127.0.0.1", Protocol.DEFAULT_PORT);

    @Option(
            names = "--admin-listen",
            paramLabel = "HOST:PORT",
            converter = Converters.AdminAddress.class,
            description = "For health checks, metrics and the other commands.%nDefault: 127.0.0.1:5280.")
    private Address adminListen = new Address("127.0.0.1", Converters.DEFAULT_ADMIN_PORT);

    @Option(
            names = "--ticketing-listen",
            paramLabel = "HOST:PORT",
            description = "For the Ticketing clients of other languages. Default: off.")
    private @Nullable Address ticketingListen;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Must outlive the process: it makes restarts safe.%nDefault: ./ticketlock-data.")
    private Path dataDir = Path.of("ticketlock-data");

    @Mixin
    private AuthOptions auth = new AuthOptions();

    @Mixin
    private TlsOptions tls = new TlsOptions();

    @Option(names = "--insecure", description = "Allow listening beyond loopback without authentication.")
    private boolean insecure;

    @Option(
            names = "--token-floor",
            paramLabel = "N",
            description = "Make every new fencing token higher than N, after the data directory was lost or restored.")
    private long tokenFloor;

    @Option(names = "--log-level", paramLabel = "LEVEL", description = "debug, info, warn or error. Default: info.")
    private LogLevel logLevel = LogLevel.INFO;

    @Mixin
    private LimitOptions limitOptions = new LimitOptions();

    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Override
    public void run() {
        logLevel.apply();
        Converters.inRange("--token-floor", tokenFloor, 0, MAX_TOKEN_FLOOR);
        ServerLimits limits = limitOptions.limits();
        Supplier<List<AuthToken>> tokens = auth.tokens();
        PemFiles pem = tls.load();
        boolean mayExpose = insecure || !tokens.get().isEmpty();
        InetSocketAddress clients = Listening.resolveSafely("--listen", listen, mayExpose);
        InetSocketAddress operators = Listening.resolveSafely("--admin-listen", adminListen, mayExpose);
        InetSocketAddress ticketing = ticketingListen == null
                ? null
                : Listening.resolveSafely("--ticketing-listen", ticketingListen, mayExpose);

        PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        LockServerBuilder builder = LockServer.builder()
                .host(clients.getAddress().getHostAddress())
                .port(clients.getPort())
                .limits(limits)
                .authTokens(tokens)
                .meterRegistry(meters);
        if (pem != null) {
            builder.tls(pem::context, tls.isMutual());
        }

        CompletableFuture<Void> stop = StopSignal.watch();
        NodeContext context = new NodeContext(dataDir, listen, tokenFloor, insecure, meters, ServeCommand::halt);
        try (NodeMode mode = openMode(context);
                LockServer server = start(builder, mode, ticketing);
                AdminServer admin = new AdminServer(operators, new NodeView(server, mode, limits, meters), tokens)) {
            logSettings(tokens.get().size(), pem != null);
            log().info(
                            "Listening for clients on {}, admin on {}",
                            new Address(listen.host(), server.port()),
                            new Address(adminListen.host(), admin.port()));
            stop.join();
            log().info("Stopping");
            mode.drain();
        } catch (UncheckedIOException e) {
            throw new OperatorException(String.valueOf(e.getMessage()), e);
        }
    }

    private NodeMode openMode(NodeContext context) {
        return cluster.isMember() ? cluster.open(context) : SingleNode.open(context);
    }

    private static LockServer start(LockServerBuilder builder, NodeMode mode, @Nullable InetSocketAddress ticketing) {
        builder.commandLog(mode.log());
        if (ticketing == null) {
            return builder.start();
        }
        Wire wire = mode.ticketingWire();
        LockServer server = builder.alsoListen(wire, ticketing).start();
        log().info("Listening for Ticketing clients on {}", new Address(ticketing.getHostString(), server.port(wire)));
        return server;
    }

    private void logSettings(int authTokens, boolean hasTls) {
        String security = tls.isMutual() ? "mutual" : hasTls ? "on" : "off";
        log().info("TicketLock {}. Auth tokens: {}. TLS: {}", Main.version(), authTokens, security);
        if (insecure && authTokens == 0) {
            log().warn("--insecure and no auth token: whoever reaches a port may use it");
        }
        for (String name :
                new Environment(System.getenv()).unknownTo(spec.root().commandLine())) {
            log().warn("Ignoring {}, which is not the variable of any option", Printable.of(name));
        }
    }

    private static void halt(String reason) {
        log().error(reason);
        Runtime.getRuntime().halt(1);
    }

    /** Not a constant, which would be made before the level is known. */
    private static Logger log() {
        return LoggerFactory.getLogger(ServeCommand.class);
    }
}
