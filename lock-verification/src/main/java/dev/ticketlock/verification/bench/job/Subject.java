package dev.ticketlock.verification.bench.job;

import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.load.Load;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.server.Backend;
import dev.ticketlock.verification.bench.server.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The one procedure for every lock, ours or a peer's: start its server, warm up, and time each workload. */
public record Subject(Backend backend, Connector connector) implements Job.Task {
    /** The second pass recompiles what the first pass's later workloads threw away. */
    private static final int WARM_UP_PASSES = 2;

    /** Makes one more client. */
    @FunctionalInterface
    public interface Connector {
        Client connect(Server server) throws Exception;
    }

    @Override
    public void run(Context context) throws Exception {
        try (Server server = context.start(backend)) {
            List<Client> clients = new ArrayList<>();
            List<Load> loads = new ArrayList<>();
            for (Workload workload : context.workloads()) {
                while (clients.size() < workload.clients()) {
                    clients.add(connector.connect(server));
                }
                loads.add(new Load(workload, clients));
            }
            Duration slice = context.timing().warmUp().dividedBy((long) WARM_UP_PASSES * loads.size());
            for (int pass = 0; pass < WARM_UP_PASSES; pass++) {
                loads.forEach(load -> load.runFor(slice));
            }
            for (Load load : loads) {
                context.record(load.workload(), context.measure(load, server));
            }
        }
    }
}
