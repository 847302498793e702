package dev.ticketlock.verification.process;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The member processes of a Raft cluster on loopback, named n1, n2 and so on. For one thread at a time. */
public final class Cluster implements AutoCloseable {
    private final Path directory;
    private final Jvm jvm;
    private final Wiring wiring;
    private final Function<Node, List<String>> moreArguments;
    private final Map<Node, Published> members = Collections.synchronizedMap(new LinkedHashMap<>());
    private int membersMade;

    private record Published(String client, String peer) {}

    private Cluster(Path directory, Jvm jvm, Wiring wiring, Function<Node, List<String>> moreArguments) {
        this.directory = directory;
        this.jvm = jvm;
        this.wiring = wiring;
        this.moreArguments = moreArguments;
    }

    /** Three members that connect directly. Returns when all are ready. */
    public static Cluster start(Path directory, Jvm jvm) {
        return start(directory, jvm, 3, Wiring.DIRECT, node -> List.of());
    }

    /** Founds a cluster, and returns when all its members are ready. */
    public static Cluster start(
            Path directory, Jvm jvm, int size, Wiring wiring, Function<Node, List<String>> moreArguments) {
        Cluster cluster = new Cluster(directory, jvm, wiring, moreArguments);
        try {
            for (int i = 0; i < size; i++) {
                cluster.newMember();
            }
            cluster.nodes().forEach(node -> cluster.launch(node, "--first-start"));
            cluster.nodes().forEach(Node::awaitReady);
            return cluster;
        } catch (RuntimeException failure) {
            cluster.close();
            throw failure;
        }
    }

    /** Any thread may call this. */
    public List<Node> nodes() {
        return new ArrayList<>(members.keySet());
    }

    /** The addresses to give a client. */
    public List<String> addresses() {
        return members.values().stream().map(Published::client).toList();
    }

    public Node awaitLeader() {
        return awaitLeaderAmong(nodes());
    }

    /** Waits for one of these to serve as leader. Leave out a paused node, which would slow each poll. */
    public static Node awaitLeaderAmong(List<Node> nodes) {
        return Waiting.forValue(
                "a leader among " + nodes,
                Waiting.PATIENCE,
                () -> nodes.stream()
                        .filter(node -> node.leads() && node.isReady())
                        .findFirst());
    }

    /** Starts a node with an empty directory, and returns when it is a voting member. */
    public Node addMember() {
        Node via = awaitLeader();
        Node node = newMember();
        launch(node, "--join");
        node.awaitListening();
        operate(via, "member", "add", peerOf(node));
        node.awaitReady();
        return node;
    }

    /** Takes a member out of the cluster, and kills it if it still runs. */
    public void removeMember(Node node) {
        members.remove(node);
        try (node) {
            operate(members.keySet().iterator().next(), "member", "remove", node.id());
        }
    }

    /** Runs an operator's command against a member's admin port, and fails unless it succeeds. */
    public void operate(Node via, String... command) {
        List<String> arguments = new ArrayList<>(List.of(command));
        arguments.add("--admin=" + Ports.address(via.adminPort()));
        try (ChildProcess operator =
                ChildProcess.start(directory.resolve("operator.log"), Jvm.LIGHT.ticketLock(arguments))) {
            operator.awaitSuccess();
        }
    }

    @Override
    public void close() {
        members.keySet().forEach(Node::close);
    }

    private Node newMember() {
        String id = "n" + ++membersMade;
        Node node = new Node(directory, id, wiring.connect(id, jvm));
        int peerPort = Ports.free();
        Published published = new Published(wiring.publish(id, node.port()), wiring.publish(id, peerPort));
        members.put(node, published);
        return node.addArguments(List.of(
                        "--node-id=" + id,
                        "--peer-listen=" + Ports.address(peerPort),
                        "--advertise=" + published.client()))
                .addArguments(moreArguments.apply(node));
    }

    private void launch(Node node, String howToStart) {
        String peers = members.keySet().stream().map(this::peerOf).collect(joining(","));
        node.addArguments(List.of("--peers=" + peers, howToStart)).start();
    }

    private String peerOf(Node node) {
        return node.id() + "=" + requireNonNull(members.get(node)).peer();
    }
}
