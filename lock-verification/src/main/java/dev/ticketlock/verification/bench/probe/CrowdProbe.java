package dev.ticketlock.verification.bench.probe;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.verification.bench.job.Context;
import dev.ticketlock.verification.bench.job.Figure;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.load.Load;
import dev.ticketlock.verification.bench.load.Statistics;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.ours.Clients;
import dev.ticketlock.verification.bench.server.Backend;
import dev.ticketlock.verification.bench.server.Server;
import dev.ticketlock.verification.process.Waiting;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Whether a hand-off or a timeout costs more when one key has a long queue, or the server many connections. */
public final class CrowdProbe {
    private static final int FEW_WAITERS = 100;
    private static final int MANY_WAITERS = 10_000;
    private static final int IDLE_CONNECTIONS = 5_000;
    private static final int TIMEOUT_ROUNDS = 5;

    private final Context context;
    private final Server server;
    private final LockClient client;

    private CrowdProbe(Context context, Server server, LockClient client) {
        this.context = context;
        this.server = server;
        this.client = client;
    }

    public static void run(Context context) throws Exception {
        try (Server server = context.start(Backend.NODE);
                LockClient client = Clients.connect(server)) {
            new CrowdProbe(context, server, client).measure();
        }
    }

    private void measure() throws Exception {
        List<Client> clients = List.of(Clients.awaited(server));
        Load few = new Load(Workload.inFlight("few-waiters", FEW_WAITERS, 1), clients);
        Load many = new Load(Workload.inFlight("many-waiters", MANY_WAITERS, 1), clients);
        int shortQueues = MANY_WAITERS / FEW_WAITERS;

        many.runFor(context.timing().warmUp().dividedBy(3));
        few.runFor(context.timing().warmUp().dividedBy(3));
        nanosPerTimeout(shortQueues);

        context.record(Figure.HAND_OFF, nanosPerHandOff(few));
        context.record(Figure.HAND_OFF_IN_CROWD, nanosPerHandOff(many));
        context.record(Figure.TIMEOUT, nanosPerTimeout(shortQueues));
        context.record(Figure.TIMEOUT_IN_CROWD, nanosPerTimeout(1));
        List<Socket> idle = new ArrayList<>();
        try {
            while (idle.size() < IDLE_CONNECTIONS) {
                idle.add(openIdleConnection());
            }
            context.record(Figure.HAND_OFF_BESIDE_IDLE, nanosPerHandOff(few));
            context.record(Figure.TIMEOUT_BESIDE_IDLE, nanosPerTimeout(shortQueues));
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    private double nanosPerHandOff(Load load) {
        return 1e9 / context.measure(load, server).perSecond();
    }

    private double nanosPerTimeout(int keyCount) {
        List<String> keys = IntStream.range(0, keyCount)
                .mapToObj(number -> "taken:" + number)
                .toList();
        Ticket taken = client.acquire(LockRequest.of(keys, Duration.ZERO));
        double[] rounds = new double[TIMEOUT_ROUNDS];
        for (int round = 0; round < rounds.length; round++) {
            rounds[round] = burstOfTimeouts(keys);
        }
        taken.release();
        return Statistics.median(rounds);
    }

    /** The waits begin and so end in a burst. It lasts as long as the slower of queueing and expiring them takes. */
    private double burstOfTimeouts(List<String> keys) {
        List<CompletableFuture<Long>> ends = new ArrayList<>();
        for (int waiter = 0; waiter < MANY_WAITERS; waiter++) {
            LockRequest request =
                    Clients.request(keys.get(waiter % keys.size())).withMaxWait(Duration.ofSeconds(1));
            ends.add(client.acquireAsync(request).handle((ticket, failure) -> {
                if (!(failure instanceof LockTimeoutException)) {
                    throw new IllegalStateException("A wait for a held key did not end in a timeout", failure);
                }
                return System.nanoTime();
            }));
        }
        LongSummaryStatistics times =
                ends.stream().mapToLong(CompletableFuture::join).summaryStatistics();
        return (double) (times.getMax() - times.getMin()) / MANY_WAITERS;
    }

    private Socket openIdleConnection() throws IOException {
        Socket socket = new Socket(server.address().host(), server.address().port());
        socket.setSoTimeout((int) Waiting.PATIENCE.toMillis());
        DataInputStream in = new DataInputStream(socket.getInputStream());
        while (in.readByte() != '\n') {
            // The greeting's challenge does not matter to a server without a token.
        }
        socket.getOutputStream().write('\n');
        if (in.readByte() != 'O') {
            throw new IOException("The server refused an idle connection");
        }
        return socket;
    }
}
