package dev.ticketlock.verification.bench.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Jvm;
import dev.ticketlock.verification.process.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;

/** Three ZooKeepers with their default durability. */
final class ZooKeeperEnsemble {
    private static final String SETTINGS = """
            tickTime=2000
            initLimit=10
            syncLimit=5
            admin.enableServer=false
            dataDir=%s
            clientPortAddress=%s
            clientPort=%s
            """;

    private ZooKeeperEnsemble() {}

    static Server start(Path directory, Jvm jvm) throws IOException {
        List<Integer> clientPorts = Ensemble.freePorts();
        String peers = IntStream.rangeClosed(1, Ensemble.SIZE)
                .mapToObj(id -> "server." + id + "=" + Ports.address(Ports.free()) + ":" + Ports.free() + "\n")
                .collect(joining());
        List<ChildProcess> members = new ArrayList<>();
        for (int id = 1; id <= Ensemble.SIZE; id++) {
            Path data = Files.createDirectories(directory.resolve("zookeeper" + id));
            Files.writeString(data.resolve("myid"), String.valueOf(id));
            Path settings = Files.writeString(
                    data.resolve("zoo.cfg"), SETTINGS.formatted(data, Ports.LOOPBACK, clientPorts.get(id - 1)) + peers);
            members.add(ChildProcess.start(
                    Path.of(data + ".log"), jvm.main(QuorumPeerMain.class, List.of(settings.toString()))));
        }
        return Ensemble.atLeader(
                members, members.stream().map(ChildProcess::pid).toList(), clientPorts, ZooKeeperEnsemble::leads);
    }

    private static boolean leads(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(2_000);
            socket.getOutputStream().write("srvr".getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII).contains("Mode: leader");
        } catch (IOException notUpYet) {
            return false;
        }
    }
}
