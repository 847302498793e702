package dev.ticketlock.verification.bench.probe;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.verification.bench.job.Context;
import dev.ticketlock.verification.bench.job.Figure;
import dev.ticketlock.verification.bench.load.AsyncLock;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.load.Load;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.ours.Clients;
import dev.ticketlock.verification.bench.server.Backend;
import dev.ticketlock.verification.bench.server.JdkTools;
import dev.ticketlock.verification.bench.server.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether the server's memory follows the locks that are held, and nothing else. */
public final class MemoryProbes {
    private static final int FEW_KEYS = 1_000;
    private static final int MANY_KEYS = 1_000_000;
    private static final int KEY_BYTES = 32;
    private static final long CHURN_CYCLES = 50_000_000;
    private static final Duration LONGEST_LEASE = Duration.ofSeconds(250);
    private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

    private MemoryProbes() {}

    public static void millionKeys(Context context) throws Exception {
        try (Server server = context.start(Backend.NODE);
                LockClient holder = Clients.connect(server)) {
            Load load = everNewKeys(server);
            load.runFor(context.timing().warmUp());
            hold(holder, 0, FEW_KEYS);
            context.record(
                    Figure.RATE_WITH_THOUSAND_HELD,
                    context.measure(load, server).perSecond());
            hold(holder, FEW_KEYS, MANY_KEYS);
            double rate = context.measure(load, server).perSecond();
            long heap = liveHeapBytes(context, server);
            requireOldestStillHeld(holder);
            context.record(Figure.RATE_WITH_MILLION_HELD, rate);
            context.record(Figure.HEAP_WITH_MILLION_HELD, (double) heap);
        }
    }

    public static void churn(Context context) throws Exception {
        try (Server server = context.start(Backend.NODE)) {
            Load load = everNewKeys(server);
            context.record(Figure.HEAP_BEFORE_CHURN, (double) liveHeapBytes(context, server));
            load.runCycles(CHURN_CYCLES);
            context.record(Figure.HEAP_AFTER_CHURN, (double) liveHeapBytes(context, server));
        }
    }

    /** The async workload, but no key comes twice, so that the cache cannot hide the size of the server's table. */
    private static Load everNewKeys(Server server) throws Exception {
        AsyncLock lock = Clients.awaited(server).async();
        return new Load(Workload.ASYNC, List.of(new Client() {
            @Override
            public AsyncLock async() {
                long[] cycles = {0};
                return (key, cycle) -> lock.cycle(key + ":" + cycles[0]++, cycle);
            }
        }));
    }

    private static void hold(LockClient holder, int from, int to) {
        List<CompletableFuture<Ticket>> batch = new ArrayList<>();
        for (int number = from; number < to; number++) {
            batch.add(holder.acquireAsync(heldKey(number).withLease(LONGEST_LEASE)));
            if (batch.size() == FEW_KEYS || number == to - 1) {
                batch.forEach(CompletableFuture::join);
                batch.clear();
            }
        }
    }

    private static void requireOldestStillHeld(LockClient holder) {
        try {
            holder.acquire(heldKey(0).withMaxWait(Duration.ZERO));
        } catch (LockTimeoutException stillHeld) {
            return;
        }
        throw new IllegalStateException("The leases ended before the measurement did: use shorter windows");
    }

    private static LockRequest heldKey(int number) {
        return Clients.request(Workload.key(number, KEY_BYTES));
    }

    /** A class histogram runs a full collection first. */
    private static long liveHeapBytes(Context context, Server server) {
        String histogram = JdkTools.run(
                context.directory(), "jcmd", server.jvmPids().get(0).toString(), "GC.class_histogram");
        Matcher total = HISTOGRAM_TOTAL.matcher(histogram);
        if (!total.find()) {
            throw new IllegalStateException("jcmd printed no total: " + histogram);
        }
        return Long.parseLong(total.group(1));
    }
}
