package dev.ticketlock.verification.bench.ours;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockClientBuilder;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.verification.bench.load.AsyncLock;
import dev.ticketlock.verification.bench.load.BlockingLock;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.server.Server;
import dev.ticketlock.verification.process.Waiting;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/** The plain {@link LockClient}. Every cycle builds its request, as an application's would. */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback reports to its cycle.
public final class Clients implements Client {
    static final Duration MAX_WAIT = Duration.ofSeconds(30);
    private static final Duration BUDGET = Duration.ofSeconds(1);

    private final LockClient client;
    private final boolean awaitsRelease;
    private final ThreadFactory threads;

    private Clients(LockClient client, boolean awaitsRelease, ThreadFactory threads) {
        this.client = client;
        this.awaitsRelease = awaitsRelease;
        this.threads = threads;
    }

    /** A cycle ends when the server has confirmed the release, as with every peer. */
    public static Client awaited(Server server) {
        return new Clients(connect(server), true, Thread::new);
    }

    /** A cycle ends when the release is handed to the connection. */
    public static Client asShipped(Server server) {
        return new Clients(connect(server), false, Thread::new);
    }

    /** Needs Java 21 or later. */
    public static Client awaitedOnVirtualThreads(Server server) {
        return new Clients(connect(server), true, new VirtualThreadTaskExecutor().getVirtualThreadFactory());
    }

    /** Returns once the client is connected. */
    public static LockClient connect(Server server) {
        LockClientBuilder builder = LockClient.builder().addresses(server.addresses());
        SSLContext tls = server.tls();
        if (tls != null) {
            builder.sslContext(() -> tls);
        }
        LockClient client = builder.build();
        client.awaitReady(Waiting.PATIENCE);
        return client;
    }

    public static LockRequest request(String key) {
        return LockRequest.of(key, BUDGET).withMaxWait(MAX_WAIT);
    }

    @Override
    public BlockingLock blocking() {
        return (key, section) -> {
            Ticket ticket = client.acquire(request(key));
            section.run();
            if (awaitsRelease) {
                RuntimeException problem = problem(ticket, ticket.release());
                if (problem != null) {
                    throw problem;
                }
            } else {
                ticket.close();
            }
        };
    }

    @Override
    public AsyncLock async() {
        return (key, cycle) -> client.acquireAsync(request(key)).whenComplete((ticket, failure) -> {
            if (failure != null) {
                cycle.finished(failure);
            } else {
                cycle.granted(() -> release(ticket, cycle));
            }
        });
    }

    @Override
    public ThreadFactory threads() {
        return threads;
    }

    private void release(Ticket ticket, AsyncLock.Cycle cycle) {
        if (awaitsRelease) {
            ticket.releaseAsync().thenAccept(result -> cycle.finished(problem(ticket, result)));
        } else {
            ticket.close();
            cycle.finished(null);
        }
    }

    private static @Nullable RuntimeException problem(Ticket ticket, ReleaseResult result) {
        return result == ReleaseResult.RELEASED
                ? null
                : new IllegalStateException("The release of " + ticket.key() + " was " + result);
    }
}
