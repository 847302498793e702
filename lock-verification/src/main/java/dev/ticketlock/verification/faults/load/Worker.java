package dev.ticketlock.verification.faults.load;

import dev.ticketlock.client.InsufficientLeaseException;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockIndeterminateException;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.LockServerBusyException;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.LockUnavailableException;
import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.faults.history.Event.Acquire;
import dev.ticketlock.verification.faults.history.Event.Outcome;
import dev.ticketlock.verification.process.Waiting;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** One thread's use of the client library. Each run takes a lock, increments its counters and releases it. */
record Worker(
        String name, LockClient client, CounterClient counters, Habit habit, Random random, Consumer<Event> history)
        implements Runnable {

    @Override
    public void run() {
        Waiting.sleep(Duration.ofMillis(random.nextInt(40)));
        LockRequest request = habit.request(random);
        long called = System.nanoTime();
        Ticket ticket;
        try {
            ticket = acquire(request);
        } catch (RuntimeException failure) {
            record(request, called, System.nanoTime(), outcomeOf(failure), 0, 0);
            return;
        }
        // The clock is read first, so that a pause between the two cannot lengthen what the ticket claims.
        long returned = System.nanoTime();
        long validUntil = returned + ticket.remaining().toNanos();
        Acquire grant = record(request, called, returned, Outcome.GRANTED, ticket.token(), validUntil);
        counters.increment(grant, () -> Waiting.sleep(habit.work(request.lease(), random)));
        release(ticket);
    }

    private Ticket acquire(LockRequest request) {
        if (random.nextBoolean()) {
            return client.acquire(request);
        }
        CompletableFuture<Ticket> pending = client.acquireAsync(request);
        if (random.nextInt(10) == 0) {
            Waiting.sleep(Duration.ofMillis(random.nextInt(5)));
            pending.cancel(false);
        }
        return pending.join();
    }

    private void release(Ticket ticket) {
        long connections = client.status().connectionsMade();
        long called = System.nanoTime();
        ReleaseResult result = ReleaseResult.UNCONFIRMED;
        if (random.nextInt(4) == 0) {
            ticket.close();
        } else {
            result = ticket.release();
        }
        long returned = System.nanoTime();
        // The library repeats a release only on a new connection.
        boolean sentOnce = client.status().connectionsMade() == connections;
        history.accept(new Event.Release(name, ticket.token(), ticket.key(), called, returned, result, sentOnce));
    }

    private Acquire record(
            LockRequest request, long called, long returned, Outcome outcome, long token, long validUntil) {
        int leaseSeconds = (int) request.lease().toSeconds();
        Acquire acquire = new Acquire(
                name, Acquire.LIBRARY, request.keys(), leaseSeconds, called, returned, outcome, token, validUntil);
        history.accept(acquire);
        return acquire;
    }

    /** Any failure that no fault explains ends the run. */
    private static Outcome outcomeOf(RuntimeException failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof LockIndeterminateException) {
            return Outcome.UNKNOWN;
        }
        if (cause instanceof LockTimeoutException
                || cause instanceof LockServerBusyException
                || cause instanceof LockUnavailableException
                || cause instanceof InsufficientLeaseException
                || cause instanceof CancellationException) {
            return Outcome.NOT_GRANTED;
        }
        throw failure;
    }
}
