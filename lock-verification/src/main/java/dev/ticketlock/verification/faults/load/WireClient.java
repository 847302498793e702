package dev.ticketlock.verification.faults.load;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.protocol.RequestFrames;
import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.faults.history.Event.Acquire;
import dev.ticketlock.verification.faults.history.Event.Outcome;
import dev.ticketlock.verification.faults.load.WireConnection.Reply;
import dev.ticketlock.verification.process.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends single requests to whichever server leads, and records its exact answers. For one thread. */
public final class WireClient implements AutoCloseable {
    private final String name;
    private final Supplier<List<Integer>> ports;
    private final Consumer<Event> history;
    private @Nullable WireConnection connection;
    private long lastOwner;

    public WireClient(String name, Supplier<List<Integer>> ports, Consumer<Event> history) {
        this.name = name;
        this.ports = ports;
        this.history = history;
    }

    /** One attempt that does not queue. */
    Acquire tryAcquire(List<String> keys, int leaseSeconds) {
        return acquireTogether(List.of(keys), 0, leaseSeconds).get(0);
    }

    /** Sends one acquire for each key set in one write, and waits for all the answers. */
    List<Acquire> acquireTogether(List<List<String>> keySets, int waitSeconds, int leaseSeconds) {
        WireConnection wire = connect();
        Map<Long, List<String>> unanswered = new LinkedHashMap<>();
        keySets.forEach(keys -> unanswered.put(++lastOwner, keys));
        Batch batch = new Batch(wire.id(), leaseSeconds);
        try {
            wire.send(out -> unanswered.forEach((owner, keys) -> write(out, owner, keys, waitSeconds, leaseSeconds)));
            while (!unanswered.isEmpty()) {
                Reply reply = wire.receive();
                List<String> keys = unanswered.remove(reply.request());
                if (keys == null) {
                    throw unexpected(reply);
                }
                batch.record(keys, outcomeOf(reply), reply.token());
            }
        } catch (IOException lost) {
            unanswered.values().forEach(keys -> batch.record(keys, Outcome.UNKNOWN, 0));
            close();
        }
        return batch.answers;
    }

    ReleaseResult release(long token, String key) {
        WireConnection wire = connect();
        long called = System.nanoTime();
        ReleaseResult result = ReleaseResult.UNCONFIRMED;
        try {
            wire.send(out -> RequestFrames.release(out, token, LockKey.of(key)));
            Reply reply = wire.receive();
            if (reply.request() != token) {
                throw unexpected(reply);
            }
            result = reply.op() == 'R' ? ReleaseResult.RELEASED : ReleaseResult.NOT_HELD;
        } catch (IOException lost) {
            close();
        }
        history.accept(new Event.Release(name, token, key, called, System.nanoTime(), result, true));
        return result;
    }

    /** The next request connects anew. */
    @Override
    public void close() {
        try {
            if (connection != null) {
                connection.close();
                connection = null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private WireConnection connect() {
        if (connection == null) {
            connection = Waiting.forValue(
                    "a server that takes requests",
                    Waiting.PATIENCE,
                    () -> ports.get().stream()
                            .flatMap(port -> tryToOpen(port).stream())
                            .findFirst());
        }
        return connection;
    }

    private static Optional<WireConnection> tryToOpen(int port) {
        try {
            return Optional.of(WireConnection.open(port));
        } catch (IOException notServing) {
            return Optional.empty();
        }
    }

    private static void write(ByteBuffer out, long owner, List<String> keys, int waitSeconds, int leaseSeconds) {
        keys.stream().skip(1).forEach(key -> RequestFrames.extraKey(out, LockKey.of(key)));
        RequestFrames.acquire(out, waitSeconds, leaseSeconds, owner, LockKey.of(keys.get(0)));
    }

    private static Outcome outcomeOf(Reply reply) {
        return switch (reply.op()) {
            case 'A' -> Outcome.GRANTED;
            case 'T' -> Outcome.TIMED_OUT;
            case 'B' -> Outcome.BUSY;
            default -> throw unexpected(reply);
        };
    }

    private static IllegalStateException unexpected(Reply reply) {
        return new IllegalStateException("The server sent " + reply + ", which answers no open request");
    }

    /** Acquires that are sent at one moment. */
    private final class Batch {
        final long called = System.nanoTime();
        final List<Acquire> answers = new ArrayList<>();
        final long connectionId;
        final int leaseSeconds;

        Batch(long connectionId, int leaseSeconds) {
            this.connectionId = connectionId;
            this.leaseSeconds = leaseSeconds;
        }

        void record(List<String> keys, Outcome outcome, long token) {
            long validUntil = outcome == Outcome.GRANTED ? called + SECONDS.toNanos(leaseSeconds) : 0;
            Acquire acquire = new Acquire(
                    name, connectionId, keys, leaseSeconds, called, System.nanoTime(), outcome, token, validUntil);
            history.accept(acquire);
            answers.add(acquire);
        }
    }
}
