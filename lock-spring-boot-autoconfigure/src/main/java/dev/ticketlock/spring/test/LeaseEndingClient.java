package dev.ticketlock.spring.test;

import dev.ticketlock.client.ClientStatus;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.client.Ticket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A real client whose tickets can be told that their time is up. A holder judges its lease by its own clock. */
final class LeaseEndingClient implements LockClient {
    private final LockClient client;
    private final Set<Long> endedTokens = ConcurrentHashMap.newKeySet();

    LeaseEndingClient(LockClient client) {
        this.client = client;
    }

    void endLease(long token) {
        endedTokens.add(token);
    }

    @Override
    public Ticket acquire(LockRequest request) {
        return new EndableTicket(client.acquire(request));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // every outcome goes to the result
    public CompletableFuture<Ticket> acquireAsync(LockRequest request) {
        CompletableFuture<Ticket> pending = client.acquireAsync(request);
        CompletableFuture<Ticket> result = new CompletableFuture<>();
        result.whenComplete((ticket, failure) -> pending.cancel(false));
        pending.whenComplete((ticket, failure) -> {
            if (failure != null) {
                result.completeExceptionally(failure);
            } else if (!result.complete(new EndableTicket(ticket))) {
                ticket.close();
            }
        });
        return result;
    }

    @Override
    public void awaitReady(Duration timeout) {
        client.awaitReady(timeout);
    }

    @Override
    public ClientStatus status() {
        return client.status();
    }

    @Override
    public void close() {
        client.close();
    }

    private final class EndableTicket implements Ticket {
        private final Ticket ticket;

        EndableTicket(Ticket ticket) {
            this.ticket = ticket;
        }

        @Override
        public String key() {
            return ticket.key();
        }

        @Override
        public List<String> keys() {
            return ticket.keys();
        }

        @Override
        public long token() {
            return ticket.token();
        }

        @Override
        public Duration remaining() {
            return endedTokens.contains(token()) ? Duration.ZERO : ticket.remaining();
        }

        @Override
        public ReleaseResult release() {
            return ticket.release();
        }

        @Override
        public CompletableFuture<ReleaseResult> releaseAsync() {
            return ticket.releaseAsync();
        }

        @Override
        public void close() {
            ticket.close();
        }
    }
}
