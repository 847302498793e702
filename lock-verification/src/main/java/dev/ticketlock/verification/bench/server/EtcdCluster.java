package dev.ticketlock.verification.bench.server;

import static java.util.stream.Collectors.joining;

import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Http;
import dev.ticketlock.verification.process.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Three etcd members with their default durability. */
final class EtcdCluster {
    private EtcdCluster() {}

    static Server start(Path directory) {
        List<Integer> clientPorts = Ensemble.freePorts();
        List<Integer> peerPorts = Ensemble.freePorts();
        String peers = IntStream.range(0, Ensemble.SIZE)
                .mapToObj(member -> "etcd" + member + "=" + url(peerPorts.get(member)))
                .collect(joining(","));
        List<ChildProcess> members = new ArrayList<>();
        for (int member = 0; member < Ensemble.SIZE; member++) {
            String name = "etcd" + member;
            List<String> command = List.of(
                    Program.ETCD.path().toString(),
                    "--name=" + name,
                    "--data-dir=" + directory.resolve(name),
                    "--listen-client-urls=" + url(clientPorts.get(member)),
                    "--advertise-client-urls=" + url(clientPorts.get(member)),
                    "--listen-peer-urls=" + url(peerPorts.get(member)),
                    "--initial-advertise-peer-urls=" + url(peerPorts.get(member)),
                    "--initial-cluster=" + peers,
                    "--logger=zap",
                    "--log-level=error");
            // Debian's etcd 3.4 starts on Arm only with this variable.
            members.add(ChildProcess.start(
                    directory.resolve(name + ".log"), command, Map.of("ETCD_UNSUPPORTED_ARCH", "arm64")));
        }
        return Ensemble.atLeader(members, List.of(), clientPorts, EtcdCluster::leads);
    }

    private static boolean leads(int port) {
        return Http.send("GET", port, "/metrics", Duration.ofSeconds(2)).body().contains("\netcd_server_is_leader 1");
    }

    private static String url(int port) {
        return "http://" + Ports.address(port);
    }
}
