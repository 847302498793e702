package dev.ticketlock.verification.faults.load;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.faults.history.HistoryFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** One instance of an application: several workers that share a client. */
public final class Application implements AutoCloseable {
    private static final List<Habit> WORKERS = List.of(Habit.BUSY, Habit.BUSY, Habit.BUSY, Habit.SLOW);

    private final LockClient client;
    private final List<CounterClient> connections = new ArrayList<>();
    private final Loops workers = new Loops();

    public Application(String name, String addresses, int storePort, long seed, Consumer<Event> history)
            throws IOException {
        client = LockClient.builder().addresses(addresses).build();
        Random seeds = new Random(seed);
        for (Habit habit : WORKERS) {
            CounterClient counters = new CounterClient(storePort);
            connections.add(counters);
            workers.start(
                    name + "-" + habit,
                    new Worker(name, client, counters, habit, new Random(seeds.nextLong()), history));
        }
    }

    /** Arguments: name, lock addresses, the store's port, seed, directory. Runs until standard input ends. */
    @SuppressWarnings("try")
    public static void main(String[] args) throws IOException {
        try (HistoryFile history = new HistoryFile(Path.of(args[4]), args[0]);
                Application application = new Application(
                        args[0], args[1], Integer.parseInt(args[2]), Long.parseLong(args[3]), history)) {
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    /** Lets each worker finish with its ticket, and throws what one of them threw. */
    @Override
    public void close() throws IOException {
        try (client) {
            workers.close();
        }
        for (CounterClient connection : connections) {
            connection.close();
        }
    }
}
