package dev.ticketlock.verification.bench.probe;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockIndeterminateException;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.verification.bench.job.Context;
import dev.ticketlock.verification.bench.job.Figure;
import dev.ticketlock.verification.bench.load.Load;
import dev.ticketlock.verification.bench.load.Statistics;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.ours.Clients;
import dev.ticketlock.verification.bench.server.Backend;
import dev.ticketlock.verification.bench.server.Server;
import dev.ticketlock.verification.process.Cluster;
import dev.ticketlock.verification.process.Node;
import dev.ticketlock.verification.process.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** How long a waiter is kept after a holder or a leader has gone. */
public final class DelayProbes {
    private static final int LEASES = 40;
    private static final Duration LEASE = Duration.ofSeconds(1);
    /** Prime, so that the leases do not end in step with any periodic timer. */
    private static final Duration STAGGER = Duration.ofMillis(37);

    private static final int KILLS = 5;

    private DelayProbes() {}

    /** Counts from the holder's request, which precedes the start of its lease, so the figures err on the long side. */
    public static void leaseEnd(Context context) throws Exception {
        try (Server server = context.start(Backend.NODE);
                LockClient holder = Clients.connect(server);
                LockClient waiter = Clients.connect(server)) {
            new Load(Workload.MIXED, List.of(Clients.awaited(server)))
                    .runFor(context.timing().warmUp().dividedBy(3));
            List<CompletableFuture<Long>> delays = new ArrayList<>();
            for (int number = 0; number < LEASES; number++) {
                String key = "lease:" + number;
                LockRequest abandoned = LockRequest.of(key, Duration.ZERO).withLease(LEASE);
                long earliestEnd = System.nanoTime() + LEASE.toNanos();
                holder.acquire(abandoned);
                delays.add(
                        waiter.acquireAsync(Clients.request(key)).thenApply(ticket -> System.nanoTime() - earliestEnd));
                Waiting.sleep(STAGGER);
            }
            double[] nanos =
                    delays.stream().mapToDouble(CompletableFuture::join).toArray();
            if (Arrays.stream(nanos).anyMatch(delay -> delay < 0)) {
                throw new IllegalStateException("Mutual exclusion is broken: a key was granted before its lease ended");
            }
            context.record(Figure.LEASE_END_MEDIAN, Statistics.median(nanos));
            context.record(Figure.LEASE_END_WORST, Statistics.max(nanos));
        }
    }

    /** The killed member is started again, and has rejoined, before the next kill. */
    public static void failover(Context context) {
        try (Cluster cluster = Cluster.start(context.directory(), context.jvm());
                LockClient client =
                        LockClient.builder().addresses(cluster.addresses()).build()) {
            double[] nanos = new double[KILLS];
            for (int kill = 0; kill < KILLS; kill++) {
                cycleFor(client, context.timing().window());
                Node leader = cluster.awaitLeader();
                long killed = System.nanoTime();
                leader.process().kill();
                Ticket next = acquireNewKey(client);
                nanos[kill] = (double) (System.nanoTime() - killed);
                next.release();
                leader.start();
                leader.awaitReady();
            }
            context.record(Figure.FAILOVER_MEDIAN, Statistics.median(nanos));
            context.record(Figure.FAILOVER_WORST, Statistics.max(nanos));
        }
    }

    private static void cycleFor(LockClient client, Duration time) {
        for (long end = System.nanoTime() + time.toNanos(); end - System.nanoTime() > 0; ) {
            acquireNewKey(client).release();
        }
    }

    /** Tries again when the request went down with a leader, as the Spring layer does. */
    private static Ticket acquireNewKey(LockClient client) {
        long deadline = System.nanoTime() + Waiting.PATIENCE.toNanos();
        while (true) {
            try {
                return client.acquire(Clients.request("failover:" + System.nanoTime()));
            } catch (LockIndeterminateException lost) {
                if (System.nanoTime() - deadline > 0) {
                    throw lost;
                }
            }
        }
    }
}
