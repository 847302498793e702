package dev.ticketlock.client;

import dev.ticketlock.client.Acquire.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The callers' side of the client: it admits acquires, and decides whether a grant is fit to hand over. */
final class NioLockClient implements LockClient {
    final Driver driver;

    private final Tuning tuning;
    private final Health health;
    private final Connector connector;
    private final AtomicInteger inProgress = new AtomicInteger();

    private NioLockClient(ClientSettings settings, Tuning tuning, Selector selector) {
        Threads threads = new Threads();
        this.tuning = tuning;
        this.health = new Health(settings.addresses().get(0));
        this.connector = new Connector(settings, health, threads);
        Completions completions = new Completions(new CallbackRunner(threads));
        Session session = new Session(tuning, selector, connector, health, completions);
        this.driver = new Driver(session, selector, completions, tuning, threads);
    }

    static NioLockClient start(ClientSettings settings, Tuning tuning) {
        try {
            NioLockClient client = new NioLockClient(settings, tuning, Selector.open());
            client.driver.start();
            client.connector.start(client.driver::alert);
            return client;
        } catch (IOException e) {
            throw new UncheckedIOException("The lock client could not open a selector", e);
        }
    }

    @Override
    public Ticket acquire(LockRequest request) {
        Acquire acquire = admit(request, Thread.currentThread());
        if (!Thread.currentThread().isInterrupted()) {
            driver.submitAndWait(acquire);
        }
        if (!acquire.isSettled() && abandon(acquire)) {
            throw failures(acquire).ofOutcome();
        }
        return handOver(acquire);
    }

    @Override
    public CompletableFuture<Ticket> acquireAsync(LockRequest request) {
        Acquire acquire;
        try {
            acquire = admit(request, null);
        } catch (LockException e) {
            return CompletableFuture.failedFuture(e);
        }
        TicketFuture future = new TicketFuture(this, acquire);
        acquire.future = future;
        driver.submit(acquire);
        return future;
    }

    @Override
    public void awaitReady(Duration timeout) {
        health.awaitConnected(timeout);
    }

    @Override
    public ClientStatus status() {
        return health.status();
    }

    @Override
    public void close() {
        driver.close();
        connector.close();
    }

    private Acquire admit(LockRequest request, @Nullable Thread waiter) {
        Acquire acquire = new Acquire(request, tuning.now(), waiter);
        request.checkLeaseCoversBudget();
        if (inProgress.incrementAndGet() > tuning.maxAcquires()) {
            inProgress.decrementAndGet();
            throw failures(acquire).queueFull(tuning.maxAcquires());
        }
        return acquire;
    }

    /** Gives up on an acquire, unless it is settled already. */
    boolean abandon(Acquire acquire) {
        if (!acquire.settle(Outcome.ABANDONED)) {
            return false;
        }
        inProgress.decrementAndGet();
        driver.submit(acquire);
        return true;
    }

    /** Judges a settled acquire at the last moment before the caller's own code runs. */
    GrantedTicket handOver(Acquire acquire) {
        inProgress.decrementAndGet();
        if (acquire.outcome() != Outcome.GRANTED) {
            throw failures(acquire).ofOutcome();
        }
        GrantedTicket ticket = new GrantedTicket(acquire, driver, tuning);
        long now = tuning.now();
        long left = ticket.nanosLeft(now);
        if (now <= acquire.deadline && left > acquire.request.budgetNanos()) {
            return ticket;
        }
        ticket.giveBack();
        throw now > acquire.deadline
                ? failures(acquire).grantNoticedLate()
                : failures(acquire).tooLittleLeft(left);
    }

    private AcquireFailures failures(Acquire acquire) {
        return new AcquireFailures(acquire, tuning.now(), health.server());
    }
}
