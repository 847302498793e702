package dev.ticketlock.verification.faults.network;

import static java.util.Objects.requireNonNull;

import dev.ticketlock.verification.process.Daemons;
import dev.ticketlock.verification.process.Jvm;
import dev.ticketlock.verification.process.Wiring;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Routes all traffic between processes through proxies that know its sender and its receiver.
 *
 * <p>Every published address has the same host name, so all processes get the same settings, as in production. But
 * each JVM has a hosts file of its own, in which that name is a loopback address that no other process uses. A proxy
 * listens there for each published port.
 */
public final class Network implements Wiring, AutoCloseable {
    private static final String HOST = "cluster.test";

    private final Path directory;
    private final Cuts cuts = new Cuts();
    private final Map<String, InetAddress> callers = new HashMap<>();
    private final Map<Integer, Callee> published = new ConcurrentHashMap<>();
    private final Map<Route, ServerSocket> proxies = new HashMap<>();
    private int callersSeen;

    private record Callee(String id, int port) {}

    private record Route(String caller, int port) {}

    public Network(Path directory) {
        this.directory = directory;
    }

    public Cuts cuts() {
        return cuts;
    }

    @Override
    public String publish(String nodeId, int port) {
        published.put(port, new Callee(nodeId, port));
        updateProxies();
        return HOST + ":" + port;
    }

    @Override
    public Jvm connect(String processId, Jvm jvm) {
        int number = callersSeen++;
        String address = "127.1." + number / 250 + "." + (1 + number % 250);
        Path hosts = directory.resolve(processId + ".hosts");
        try {
            String machine =
                    Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
            Files.write(hosts, List.of(address + " " + HOST, "127.0.0.1 localhost " + machine));
            callers.put(processId, InetAddress.getByName(address));
        } catch (IOException e) {
            throw new UncheckedIOException("The fault suite needs Linux", e);
        }
        updateProxies();
        return jvm.with("-Djdk.net.hosts.file=" + hosts);
    }

    /** The address at which this JVM reaches a published port as that process would. */
    InetAddress gatewayOf(String processId) {
        return requireNonNull(callers.get(processId));
    }

    /** Forgets a node. The client addresses that led to it lead to its successor, as after a change in the DNS. */
    public void retire(String nodeId, int clientPort, String successorId, int successorPort) {
        Callee successor = new Callee(successorId, successorPort);
        published.replaceAll((port, callee) -> callee.port() == clientPort ? successor : callee);
        published.values().removeIf(callee -> callee.id().equals(nodeId));
        callers.remove(nodeId);
        updateProxies();
    }

    @Override
    public void close() {
        cuts.heal();
        callers.clear();
        updateProxies();
    }

    private void updateProxies() {
        try {
            for (Route route : Set.copyOf(proxies.keySet())) {
                if (!callers.containsKey(route.caller()) || !published.containsKey(route.port())) {
                    requireNonNull(proxies.remove(route)).close();
                }
            }
            for (String caller : callers.keySet()) {
                for (int port : published.keySet()) {
                    openIfMissing(new Route(caller, port));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot open or close a proxy", e);
        }
    }

    private void openIfMissing(Route route) throws IOException {
        if (proxies.containsKey(route)) {
            return;
        }
        ServerSocket proxy = new ServerSocket(route.port(), 0, gatewayOf(route.caller()));
        proxies.put(route, proxy);
        Daemons.serve("proxy-" + route.caller() + "-" + route.port(), proxy, socket -> {
            // A node may be retired between the accept and this line.
            Callee callee = published.getOrDefault(route.port(), new Callee("retired", route.port()));
            new Relay(cuts, route.caller(), callee.id(), callee.port()).carry(socket);
        });
    }
}
