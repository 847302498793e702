package dev.ticketlock.verification.bench.server;

import dev.ticketlock.verification.process.Jvm;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A kind of server.
 *
 * @param program what must be installed for it, unless Maven brings everything
 */
public record Backend(Starter starter, @Nullable Program program) {
    public static final Backend NODE = new Backend(TicketLockServers::node, null);
    public static final Backend TLS_NODE = new Backend(TicketLockServers::tlsNode, null);
    public static final Backend EMBEDDED = new Backend((directory, jvm) -> TicketLockServers.embedded(), null);
    public static final Backend CLUSTER = new Backend(TicketLockServers::cluster, null);
    public static final Backend ECHO = new Backend(EchoServer::start, null);
    public static final Backend ZOOKEEPER = new Backend(ZooKeeperEnsemble::start, null);
    public static final Backend REDIS = new Backend((directory, jvm) -> RedisServer.start(directory), Program.REDIS);
    public static final Backend ETCD = new Backend((directory, jvm) -> EtcdCluster.start(directory), Program.ETCD);
    public static final Backend POSTGRES =
            new Backend((directory, jvm) -> PostgresServer.start(directory), Program.POSTGRES);

    /** Starts a server on loopback, with its logs and data in the directory, and returns when it serves. */
    @FunctionalInterface
    public interface Starter {
        Server start(Path directory, Jvm jvm) throws Exception;
    }
}
