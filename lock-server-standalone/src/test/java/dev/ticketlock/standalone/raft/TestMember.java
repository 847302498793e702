package dev.ticketlock.standalone.raft;

import static dev.ticketlock.standalone.TicketLockProcess.freePort;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.server.RawClient;
import dev.ticketlock.server.ServerContract;
import dev.ticketlock.server.ServerLimits;
import dev.ticketlock.standalone.config.Converters;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.node.NodeContext;
import dev.ticketlock.standalone.node.NodeMode;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.ratis.util.FileUtils;
import picocli.CommandLine;

/** A member inside the test's process, on real sockets and files, put together as {@code serve} does. */
final class TestMember implements AutoCloseable {
    final String name;
    final Path directory;
    final int port = freePort();
    final int peerPort = freePort();
    /** Used at every start. */
    final List<String> options = new ArrayList<>();

    long tokenFloor;
    ServerLimits limits = ServerContract.LIMITS;
    MeterRegistry meters;

    private CompletableFuture<String> fatal;
    private NodeMode mode;
    private LockServer server;

    TestMember(String name, Path directory) {
        this.name = name;
        this.directory = directory;
    }

    static ClusterOptions parse(List<String> arguments) {
        ClusterOptions parsed = new ClusterOptions();
        CommandLine commandLine = new CommandLine(parsed).setOverwrittenOptionsAllowed(true);
        Converters.registerOn(commandLine);
        commandLine.parseArgs(arguments.toArray(String[]::new));
        return parsed;
    }

    String asPeer() {
        return name + "=127.0.0.1:" + peerPort;
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    TestMember start(String... moreOptions) {
        // Patient, so that a busy machine holds no election that a test has not asked for.
        List<String> arguments = new ArrayList<>(List.of("--node-id=" + name, "--election-timeout-ms=1000"));
        arguments.addAll(options);
        arguments.addAll(List.of(moreOptions));
        fatal = new CompletableFuture<>();
        meters = new SimpleMeterRegistry();
        Address listen = new Address("127.0.0.1", port);
        mode = parse(arguments).open(new NodeContext(directory, listen, tokenFloor, false, meters, fatal::complete));
        server = LockServer.builder()
                .port(port)
                .limits(limits)
                .commandLog(mode.log())
                .start();
        return this;
    }

    boolean isRunning() {
        return mode != null;
    }

    boolean serves() {
        return isRunning() && mode.readiness().reason().equals("leading");
    }

    NodeMode mode() {
        return mode;
    }

    LockServer server() {
        return server;
    }

    RawClient connect() throws IOException {
        return RawClient.open(port);
    }

    long number(String statusField) {
        return (Long) mode.status().get(statusField);
    }

    Map<String, Object> act(String action, String member) {
        try {
            return mode.actions()
                    .get(action)
                    .run(Map.of(ClusterActions.MEMBER, member))
                    .join();
        } catch (CompletionException e) {
            throw (OperatorException) e.getCause();
        }
    }

    /** The line with which the process would have exited. */
    String awaitFatal() throws Exception {
        return fatal.get(TestCluster.PATIENCE.toSeconds(), SECONDS);
    }

    /** The files whose names start like this, the oldest first. */
    List<Path> files(String prefix) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(path -> path.getFileName().toString().startsWith(prefix))
                    .sorted(Comparator.comparing(path -> path.toFile().lastModified()))
                    .toList();
        }
    }

    void wipe() throws IOException {
        close();
        FileUtils.deleteFully(directory);
    }

    /** As on SIGTERM. */
    void stopGracefully() {
        mode.drain();
        close();
    }

    /** Stops without handing over. */
    @Override
    public void close() {
        if (isRunning()) {
            server.close();
            mode.close();
            mode = null;
        }
    }
}
