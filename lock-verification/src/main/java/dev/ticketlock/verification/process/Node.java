package dev.ticketlock.verification.process;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One {@code ticketlock.jar serve} on loopback. It keeps its ports, data and log across restarts. */
public final class Node implements AutoCloseable {
    /** Short, as a paused node accepts a connection and never answers. */
    private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(2);

    private final String id;
    private final Path directory;
    private final Jvm jvm;
    private final int port = Ports.free();
    private final int adminPort = Ports.free();
    private final List<String> arguments = new ArrayList<>();
    private volatile @Nullable ChildProcess process;

    /** A node that has not started. Its data will be in {@code directory/ID}, and its log in {@code ID.log}. */
    public Node(Path directory, String id, Jvm jvm) {
        this.id = id;
        this.directory = directory;
        this.jvm = jvm;
        addArguments(List.of(
                "serve",
                "--listen=" + address(),
                "--admin-listen=" + Ports.address(adminPort),
                "--data-dir=" + dataDirectory()));
    }

    /** Starts a server that is not in a cluster, and returns when it is ready. */
    public static Node single(Path directory, Jvm jvm, List<String> arguments) {
        Node node = new Node(directory, "single", jvm).addArguments(arguments);
        node.start();
        node.awaitReady();
        return node;
    }

    public Node addArguments(List<String> more) {
        arguments.addAll(more);
        return this;
    }

    /** Starts the process, or starts it again after it ended. Does not wait. */
    public void start() {
        if (isRunning()) {
            throw new IllegalStateException(id + " is already running");
        }
        process = ChildProcess.start(directory.resolve(id + ".log"), jvm.ticketLock(arguments));
    }

    public void awaitReady() {
        process().await(id + " to be ready", this::isReady);
    }

    /** Waits for the admin port, which answers before the node is ready. */
    public void awaitListening() {
        process().await(id + " to listen", () -> status().isPresent());
    }

    public String id() {
        return id;
    }

    public int port() {
        return port;
    }

    /** Where it listens for clients. */
    public String address() {
        return Ports.address(port);
    }

    public int adminPort() {
        return adminPort;
    }

    public Path dataDirectory() {
        return directory.resolve(id);
    }

    /** The latest process. */
    public ChildProcess process() {
        return requireNonNull(process, "The node has not started");
    }

    public boolean isRunning() {
        return process != null && process().isAlive();
    }

    public boolean isReady() {
        return query("GET", "/health/ready").isPresent();
    }

    /** Whether this member takes itself for the leader. */
    public boolean leads() {
        return status().filter(status -> status.get("role").getAsString().equals("leader"))
                .isPresent();
    }

    public Optional<JsonObject> status() {
        return query("GET", "/v1/status");
    }

    /** A document from the admin port, or nothing if the node fails or takes over 2 s. */
    public Optional<JsonObject> query(String method, String path) {
        return Http.send(method, adminPort, path, QUERY_TIMEOUT).json();
    }

    @Override
    public void close() {
        if (process != null) {
            process().close();
        }
    }

    @Override
    public String toString() {
        return id;
    }
}
