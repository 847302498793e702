package dev.ticketlock.standalone.single;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ticketlock.standalone.config.OperatorException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes reservations on a thread of its own, and knows what is certainly on disk meanwhile. The event loop waits for
 * it only briefly, so a stalled disk cannot stop releases. One thread at a time calls it; any may read the problem.
 */
final class Recorder {
    private static final Logger log = LoggerFactory.getLogger(Recorder.class);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(20);

    private final ExecutorService writer =
            Executors.newSingleThreadExecutor(new DefaultThreadFactory("ticketlock-state", true));
    private final Store store;
    private final Duration patience;
    private volatile Reservation certain;
    private @Nullable Future<Reservation> pending;
    private volatile @Nullable String problem;

    /** Makes contents durable. After a failure, either the old or the new ones are there. */
    interface Store {
        void write(StateFile.Contents contents) throws IOException;
    }

    Recorder(Store store, Reservation written, Duration patience) {
        this.store = store;
        this.certain = written;
        this.patience = patience;
    }

    Reservation certain() {
        return certain;
    }

    /** Why the last write failed or is overdue, or null. */
    @Nullable
    String problem() {
        return problem;
    }

    /** Writes and waits, within its patience for this write and for one under way. Does nothing after a problem. */
    void recordNow(Reservation wanted) {
        if (problem == null) {
            awaitPending(patience);
        }
        if (problem == null) {
            begin(wanted);
            awaitPending(patience);
        }
    }

    /** Never waits. Called regularly, it also collects results and retries after a problem. */
    void recordSoon(Reservation wanted) {
        if (pending != null && pending.isDone()) {
            awaitPending(Duration.ZERO);
        }
        if (pending == null && (problem != null || !wanted.equals(certain))) {
            begin(wanted);
        }
    }

    /** The last write. If it fails, the reservation still stands, and the next start treats this stop as a crash. */
    void finish(StateFile.Contents contents) {
        pending = submit(contents);
        writer.shutdown();
        String failure = outcomeOf(pending, STOP_PATIENCE);
        if (failure != null) {
            throw new OperatorException(failure + ". The next start will wait for the held locks to end");
        }
    }

    private void begin(Reservation wanted) {
        certain = certain.sharedWith(wanted);
        pending = submit(new StateFile.Contents(wanted, null));
    }

    private Future<Reservation> submit(StateFile.Contents contents) {
        return writer.submit(() -> {
            store.write(contents);
            return contents.reservation();
        });
    }

    private void awaitPending(Duration limit) {
        if (pending == null) {
            return;
        }
        String failure = outcomeOf(pending, limit);
        if (failure != null && problem == null) {
            log.error("{}. Acquires that it does not already cover are refused as busy", failure);
        } else if (failure == null && problem != null) {
            log.info("The state file can be written again");
        }
        problem = failure;
    }

    /** Returns null on success. The write stays pending only if it is still under way. */
    private @Nullable String outcomeOf(Future<Reservation> write, Duration limit) {
        String cannot = "Cannot write the state file";
        try {
            certain = write.get(limit.toNanos(), NANOSECONDS);
            pending = null;
            return null;
        } catch (ExecutionException e) {
            pending = null;
            return e.getCause() instanceof IOException cause
                    ? OperatorException.of(cannot, cause).getMessage()
                    : cannot + ": " + e.getCause();
        } catch (TimeoutException e) {
            return cannot + ": the disk has not answered for " + limit.toMillis() + " ms";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return cannot + ": interrupted";
        }
    }
}
