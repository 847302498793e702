package dev.ticketlock.verification.bench;

import static dev.ticketlock.verification.bench.job.Job.Kind.FAIR_PEER;
import static dev.ticketlock.verification.bench.job.Job.Kind.FLOOR;
import static dev.ticketlock.verification.bench.job.Job.Kind.OURS;
import static dev.ticketlock.verification.bench.job.Job.Kind.REPLICATED_PEER;
import static dev.ticketlock.verification.bench.job.Job.Kind.UNFAIR_PEER;
import static dev.ticketlock.verification.bench.load.Workload.ASYNC;
import static dev.ticketlock.verification.bench.load.Workload.BLOCKING;
import static dev.ticketlock.verification.bench.load.Workload.HOT;
import static dev.ticketlock.verification.bench.load.Workload.MAIN;
import static dev.ticketlock.verification.bench.load.Workload.MIXED;
import static dev.ticketlock.verification.bench.load.Workload.SOLO;
import static dev.ticketlock.verification.bench.load.Workload.SPREAD;
import static dev.ticketlock.verification.bench.load.Workload.THOUSAND_THREADS;
import static dev.ticketlock.verification.bench.server.Backend.CLUSTER;
import static dev.ticketlock.verification.bench.server.Backend.NODE;
import static dev.ticketlock.verification.bench.server.Backend.REDIS;

import dev.ticketlock.verification.bench.job.Job;
import dev.ticketlock.verification.bench.job.Subject;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.ours.Clients;
import dev.ticketlock.verification.bench.ours.RustBenchmark;
import dev.ticketlock.verification.bench.ours.SpringClients;
import dev.ticketlock.verification.bench.peers.CuratorLocks;
import dev.ticketlock.verification.bench.peers.Echoes;
import dev.ticketlock.verification.bench.peers.EtcdLocks;
import dev.ticketlock.verification.bench.peers.JedisLocks;
import dev.ticketlock.verification.bench.peers.LettuceLocks;
import dev.ticketlock.verification.bench.peers.PostgresLocks;
import dev.ticketlock.verification.bench.peers.RedissonLocks;
import dev.ticketlock.verification.bench.peers.SpringRedisLocks;
import dev.ticketlock.verification.bench.probe.AnnotationCost;
import dev.ticketlock.verification.bench.probe.CrowdProbe;
import dev.ticketlock.verification.bench.probe.DelayProbes;
import dev.ticketlock.verification.bench.probe.MemoryProbes;
import dev.ticketlock.verification.bench.probe.StartProbe;
import dev.ticketlock.verification.bench.server.Backend;
import dev.ticketlock.verification.bench.server.Program;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every job, in the order of the report. */
public final class Catalog {
    private static final List<Workload> WITHOUT_MIXED = List.of(SOLO, SPREAD, HOT, ASYNC);

    static final List<Job> OUR_WAYS = List.of(
            ours("client", "Client, release awaited", Workload.ALL, NODE, Clients::awaited),
            ours("client-shipped", "Client, as shipped", MAIN, NODE, Clients::asShipped),
            ours("template", "`LockTemplate`, as shipped", BLOCKING, NODE, SpringClients::template),
            ours("annotation", "`@DistributedLock`, as shipped", BLOCKING, NODE, SpringClients::annotation),
            ours(
                    "annotation-keys",
                    "`@DistributedLock`, three keys, as shipped",
                    BLOCKING,
                    NODE,
                    SpringClients::threeKeys),
            ours(
                    "annotation-tx",
                    "`@DistributedLock`, transaction, as shipped",
                    BLOCKING,
                    NODE,
                    SpringClients::transactional),
            ours("annotation-fenced", "`@DistributedLock`, fenced, as shipped", BLOCKING, NODE, SpringClients::fenced),
            ours(
                    "reactor",
                    "`@DistributedLock`, `Mono`, as shipped",
                    List.of(ASYNC, MIXED),
                    NODE,
                    SpringClients::reactor),
            ours(
                            "virtual",
                            "Virtual threads on Java 25, release awaited",
                            List.of(SOLO, SPREAD, HOT, THOUSAND_THREADS),
                            NODE,
                            Clients::awaitedOnVirtualThreads)
                    .needing(Program.JAVA_25),
            ours("tls", "TLS, release awaited", MAIN, Backend.TLS_NODE, Clients::awaited),
            ours("embedded", "Embedded server, release awaited", WITHOUT_MIXED, Backend.EMBEDDED, Clients::awaited),
            new Job(
                    "rust",
                    "Rust client on the second wire, release awaited",
                    OURS,
                    List.of(MIXED),
                    Program.CARGO,
                    RustBenchmark::run),
            ours("cluster", "Cluster of 3, release awaited", MAIN, CLUSTER, Clients::awaited),
            ours("cluster-shipped", "Cluster of 3, as shipped", MAIN, CLUSTER, Clients::asShipped));

    static final List<Job> PEERS = List.of(
            subject("redisson", "Redisson `RLock`", UNFAIR_PEER, MAIN, REDIS, RedissonLocks::plain),
            subject("redisson-fair", "Redisson fair lock", FAIR_PEER, WITHOUT_MIXED, REDIS, RedissonLocks::fair),
            subject(
                    "redisson-fenced",
                    "Redisson fenced lock",
                    UNFAIR_PEER,
                    WITHOUT_MIXED,
                    REDIS,
                    RedissonLocks::fenced),
            subject(
                    "spring-redis",
                    "Spring Integration `RedisLockRegistry`",
                    UNFAIR_PEER,
                    BLOCKING,
                    REDIS,
                    SpringRedisLocks::new),
            subject("lettuce", "Lettuce, bare `SET NX`", UNFAIR_PEER, MAIN, REDIS, LettuceLocks::new),
            subject("jedis", "Jedis, bare `SET NX`", UNFAIR_PEER, MAIN, REDIS, JedisLocks::new),
            subject("postgres", "PostgreSQL advisory lock", FAIR_PEER, BLOCKING, Backend.POSTGRES, PostgresLocks::new),
            subject(
                    "curator",
                    "Curator, 3 ZooKeepers",
                    REPLICATED_PEER,
                    BLOCKING,
                    Backend.ZOOKEEPER,
                    CuratorLocks::new),
            subject("etcd", "jetcd, 3 etcd members", REPLICATED_PEER, MAIN, Backend.ETCD, EtcdLocks::new),
            subject(
                    "echo",
                    "Floor: two round trips to an echo",
                    FLOOR,
                    List.of(SOLO, SPREAD, ASYNC),
                    Backend.ECHO,
                    Echoes::new));

    static final List<Job> PROBES = List.of(
            probe("annotation-cost", "The annotation's cost (JMH)", AnnotationCost::run),
            probe("million-keys", "Heap and speed with a million keys held", MemoryProbes::millionKeys),
            probe("churn", "Heap after 50,000,000 cycles", MemoryProbes::churn),
            probe("crowd", "10,000 waiters and 5,000 idle connections", CrowdProbe::run),
            probe("lease-end", "Lease end to the next grant", DelayProbes::leaseEnd),
            probe("start-up", "The embedded server's part of start-up", StartProbe::run),
            probe("failover", "Leader killed to the next grant", DelayProbes::failover));

    public static final List<Job> ALL =
            Stream.of(OUR_WAYS, PEERS, PROBES).flatMap(List::stream).toList();

    private Catalog() {}

    public static Optional<Job> find(String id) {
        return ALL.stream().filter(job -> job.id().equals(id)).findAny();
    }

    private static Job ours(
            String id, String label, List<Workload> workloads, Backend backend, Subject.Connector connector) {
        return subject(id, label, OURS, workloads, backend, connector);
    }

    private static Job subject(
            String id,
            String label,
            Job.Kind kind,
            List<Workload> workloads,
            Backend backend,
            Subject.Connector connector) {
        return new Job(id, label, kind, workloads, backend.program(), new Subject(backend, connector));
    }

    private static Job probe(String id, String label, Job.Task task) {
        return new Job(id, label, OURS, List.of(), null, task);
    }
}
