package dev.ticketlock.client;

import java.util.concurrent.CompletableFuture;

/** The future of an acquire. Whoever completes it before the client does withdraws the request. */
final class TicketFuture extends CompletableFuture<Ticket> {
    private final NioLockClient client;
    private final Acquire acquire;

    TicketFuture(NioLockClient client, Acquire acquire) {
        this.client = client;
        this.acquire = acquire;
    }

    void deliver() {
        GrantedTicket ticket;
        try {
            ticket = client.handOver(acquire);
        } catch (LockException e) {
            super.completeExceptionally(e);
            return;
        }
        if (!super.complete(ticket)) {
            ticket.giveBack();
        }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        client.abandon(acquire);
        return super.cancel(mayInterruptIfRunning);
    }

    @Override
    public boolean complete(Ticket value) {
        client.abandon(acquire);
        return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        client.abandon(acquire);
        return super.completeExceptionally(failure);
    }
}
