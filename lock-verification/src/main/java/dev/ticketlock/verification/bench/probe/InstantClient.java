package dev.ticketlock.verification.bench.probe;

import dev.ticketlock.client.ClientStatus;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.client.Ticket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Grants every request without a server, so that only the layers above the client take time. For one thread. */
final class InstantClient implements LockClient {
    private long lastToken;

    @Override
    public Ticket acquire(LockRequest request) {
        return new Grant(request.keys(), ++lastToken, request.lease());
    }

    @Override
    public CompletableFuture<Ticket> acquireAsync(LockRequest request) {
        return CompletableFuture.completedFuture(acquire(request));
    }

    @Override
    public void awaitReady(Duration timeout) {}

    @Override
    public ClientStatus status() {
        throw new UnsupportedOperationException("There is no connection");
    }

    @Override
    public void close() {}

    private record Grant(List<String> keys, long token, Duration remaining) implements Ticket {
        @Override
        public String key() {
            return keys.get(0);
        }

        @Override
        public ReleaseResult release() {
            return ReleaseResult.RELEASED;
        }

        @Override
        public CompletableFuture<ReleaseResult> releaseAsync() {
            return CompletableFuture.completedFuture(release());
        }

        @Override
        public void close() {}
    }
}
