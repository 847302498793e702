package dev.ticketlock.verification.faults.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.process.Daemons;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The database that the locks protect: two counters a key, which workers read and then write back one higher. The
 * guarded counter refuses a token lower than the highest that has read it. The control takes the same writes unchecked.
 *
 * <p>{@code read KEY TOKEN CLIENT ACQUIRE_CALLED} and {@code write KEY TOKEN GUARDED CONTROL} are both answered with
 * the two values.
 */
public final class CounterStore implements AutoCloseable {
    private final Consumer<Event> history;
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final Map<String, Counters> counters = new HashMap<>();
    private final Map<String, Long> latestGrantedCall = new ConcurrentHashMap<>();
    private final Map<String, Runnable> readTraps = new ConcurrentHashMap<>();

    private static final class Counters {
        long fence;
        long guarded;
        long control;

        String values() {
            return guarded + " " + control;
        }
    }

    public CounterStore(Consumer<Event> history) throws IOException {
        this.history = history;
        Daemons.serve("counter-store", listener, this::serve);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Whether the client has come with a ticket that it asked for after this time. */
    public boolean servedSince(String client, long time) {
        return latestGrantedCall.getOrDefault(client, Long.MIN_VALUE) > time;
    }

    /** Runs the action when the client next reads, before it gets the answer: so between a read and its write. */
    public CompletableFuture<Void> atNextRead(String client, Runnable action) {
        return CompletableFuture.runAsync(action, trap -> readTraps.put(client, trap));
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                socket.getOutputStream().write((answer(line.split(" ", -1)) + "\n").getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String answer(String[] request) {
        long token = Long.parseLong(request[2]);
        if (request[0].equals("write")) {
            return write(request[1], token, Long.parseLong(request[3]), Long.parseLong(request[4]));
        }
        String values = read(request[1], token);
        latestGrantedCall.merge(request[3], Long.parseLong(request[4]), Math::max);
        Runnable trap = readTraps.remove(request[3]);
        if (trap != null) {
            trap.run();
        }
        return values;
    }

    private synchronized String read(String key, long token) {
        Counters pair = countersOf(key);
        // Were the fence raised only by writes, a late write could still land between this read and its write.
        pair.fence = Math.max(pair.fence, token);
        return pair.values();
    }

    private synchronized String write(String key, long token, long guarded, long control) {
        Counters pair = countersOf(key);
        boolean accepted = token >= pair.fence;
        if (accepted) {
            pair.guarded = guarded;
        }
        pair.control = control;
        history.accept(new Event.Increment(key, token, accepted, guarded, control));
        return pair.values();
    }

    private Counters countersOf(String key) {
        return counters.computeIfAbsent(key, unused -> new Counters());
    }
}
