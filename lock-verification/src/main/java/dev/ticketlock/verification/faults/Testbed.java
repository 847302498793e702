package dev.ticketlock.verification.faults;

import static java.util.Objects.requireNonNull;

import dev.ticketlock.verification.faults.check.Checker;
import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.faults.load.Application;
import dev.ticketlock.verification.faults.load.CounterStore;
import dev.ticketlock.verification.faults.load.LeaseWitness;
import dev.ticketlock.verification.faults.load.Loops;
import dev.ticketlock.verification.faults.load.RefusalProbe;
import dev.ticketlock.verification.faults.load.WireClient;
import dev.ticketlock.verification.faults.network.Cuts;
import dev.ticketlock.verification.faults.network.Network;
import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Cluster;
import dev.ticketlock.verification.process.Jvm;
import dev.ticketlock.verification.process.Node;
import dev.ticketlock.verification.process.Waiting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** A cluster behind proxies, with client processes and probes working against it. */
final class Testbed implements AutoCloseable {
    static final List<String> CLIENTS = List.of("c1", "c2", "c3");

    /** The least there is, so that most restarts and faults meet a snapshot. */
    private static final int SNAPSHOT_BYTES = 16_384;

    private final Consumer<Event> history;
    private final Network network;
    private final CounterStore store;
    private final Cluster cluster;
    private final Map<String, ChildProcess> clients = new LinkedHashMap<>();
    private final Loops probes = new Loops();
    private final LeaseWitness witness;

    /** If this throws, the processes that it started end with the JVM. */
    Testbed(Path directory, int size, long seed, Consumer<Event> history) throws IOException {
        this.history = history;
        network = new Network(directory);
        store = new CounterStore(history);
        List<String> settings =
                List.of("--snapshot-bytes=" + SNAPSHOT_BYTES, "--max-waiters-per-key=" + RefusalProbe.WAITERS_PER_KEY);
        cluster = Cluster.start(directory, Jvm.LIGHT, size, network, node -> settings);
        Random seeds = new Random(seed);
        CLIENTS.forEach(name -> clients.put(name, startClient(name, directory, seeds.nextLong())));
        probes.start("probe", new RefusalProbe(wireClient("probe")));
        witness = new LeaseWitness(wireClient("witness"));
    }

    Cluster cluster() {
        return cluster;
    }

    Network network() {
        return network;
    }

    Cuts cuts() {
        return network.cuts();
    }

    CounterStore store() {
        return store;
    }

    LeaseWitness witness() {
        return witness;
    }

    ChildProcess client(String name) {
        return requireNonNull(clients.get(name));
    }

    /** Waits for some client to be granted an acquire that it calls from now on. */
    void awaitAnyGrant() {
        long now = System.nanoTime();
        Waiting.until(
                "a grant during the fault",
                Checker.RECOVERY_LIMIT,
                () -> CLIENTS.stream().anyMatch(client -> store.servedSince(client, now)));
    }

    /** Waits until every client has had a grant since that time and every node is ready, and compares the replicas. */
    void awaitHealth(long since) {
        clients.forEach((name, process) -> process.await("a grant to " + name, () -> store.servedSince(name, since)));
        cluster.nodes().forEach(Node::awaitReady);
        ReplicaComparison.record(cluster.nodes(), history);
    }

    /** Lets the clients finish with their tickets and write their histories, and throws if one of them failed. */
    void stopLoad() throws IOException {
        cuts().heal();
        for (ChildProcess client : clients.values()) {
            if (client.isAlive()) {
                // A fault that failed half way may have left it paused.
                client.resume();
            }
            client.input().close();
        }
        try (probes) {
            clients.values().forEach(ChildProcess::awaitSuccess);
        }
    }

    @Override
    public void close() throws IOException {
        try (network;
                store;
                cluster) {
            clients.values().forEach(ChildProcess::close);
        }
    }

    private ChildProcess startClient(String name, Path directory, long seed) {
        List<String> arguments = List.of(
                name,
                String.join(",", cluster.addresses()),
                String.valueOf(store.port()),
                String.valueOf(seed),
                directory.toString());
        return ChildProcess.start(
                directory.resolve(name + ".log"),
                network.connect(name, Jvm.LIGHT).main(Application.class, arguments));
    }

    /** It bypasses the proxies, and so also asks a leader that is cut off. */
    private WireClient wireClient(String name) {
        return new WireClient(
                name, () -> cluster.nodes().stream().map(Node::port).toList(), history);
    }
}
