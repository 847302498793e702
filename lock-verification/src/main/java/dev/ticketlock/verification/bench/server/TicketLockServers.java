package dev.ticketlock.verification.bench.server;

import dev.ticketlock.server.LockServer;
import dev.ticketlock.verification.process.Cluster;
import dev.ticketlock.verification.process.Jvm;
import dev.ticketlock.verification.process.Node;
import dev.ticketlock.verification.process.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Our own servers, with their default settings. */
final class TicketLockServers {
    private TicketLockServers() {}

    static Server node(Path directory, Jvm jvm) {
        return of(Node.single(directory, jvm, List.of()), null);
    }

    static Server tlsNode(Path directory, Jvm jvm) throws IOException, GeneralSecurityException {
        LoopbackCertificate made = LoopbackCertificate.make(directory);
        List<String> arguments = List.of("--tls-cert=" + made.certificate(), "--tls-key=" + made.key());
        return of(Node.single(directory, jvm, arguments), made.trust());
    }

    static Server embedded() {
        LockServer server = LockServer.builder().port(0).start();
        return new Server(Ports.address(server.port()), List.of(), server::close);
    }

    static Server cluster(Path directory, Jvm jvm) {
        Cluster cluster = Cluster.start(directory, jvm);
        List<Long> pids =
                cluster.nodes().stream().map(node -> node.process().pid()).toList();
        return new Server(cluster.addresses(), pids, null, cluster::close);
    }

    private static Server of(Node node, @Nullable SSLContext tls) {
        return new Server(List.of(node.address()), List.of(node.process().pid()), tls, node::close);
    }
}
