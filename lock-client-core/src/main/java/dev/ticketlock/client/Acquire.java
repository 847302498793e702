package dev.ticketlock.client;

import static dev.ticketlock.client.Durations.MILLISECOND;
import static dev.ticketlock.client.Durations.SECOND;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.protocol.RequestFrames;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** One attempt to take a lock. The session writes the plain fields before it sets the outcome; the caller reads them after. */
final class Acquire extends Call {
    enum Outcome {
        PENDING,
        GRANTED,
        TIMED_OUT,
        BUSY,
        NEVER_SENT,
        REFUSED,
        OWNERS_USED_UP,
        CLOSED_BEFORE_SENDING,
        CLOSED_AFTER_SENDING,
        CONNECTION_LOST,
        /** The caller was interrupted, or cancelled. */
        ABANDONED
    }

    private static final long SINGLE_ATTEMPT_TIME = 5 * SECOND;

    /** The time that the server's answer to a wait, or to a withdrawal in its place, has to arrive. */
    private static final long ANSWER_MARGIN = Protocol.TIMEOUT_MARGIN_MILLIS * MILLISECOND;

    private static final long TOLERATED_LATENESS = 20 * MILLISECOND;

    private static final AtomicReferenceFieldUpdater<Acquire, Outcome> OUTCOME =
            AtomicReferenceFieldUpdater.newUpdater(Acquire.class, Outcome.class, "outcome");

    final long deadline;
    long owner;

    /** The connection that it was written to, and where in that connection's output. */
    @Nullable
    Connection carrier;

    long outputOffset;

    /** A moment before the lease began. */
    long notGrantedBefore;

    long withdrawAt = Long.MAX_VALUE;

    /** Once set, any grant is void. */
    boolean withdrawn;

    long token;

    @Nullable
    Throwable cause;

    @Nullable
    TicketFuture future;

    private volatile Outcome outcome = Outcome.PENDING;

    Acquire(LockRequest request, long now, @Nullable Thread waiter) {
        super(request, now, waiter);
        int wait = request.waitSeconds();
        this.deadline = now + (wait == 0 ? SINGLE_ATTEMPT_TIME : wait * SECOND);
    }

    /** The session and a caller that gives up race for this; only the first succeeds. */
    boolean settle(Outcome result) {
        return OUTCOME.compareAndSet(this, Outcome.PENDING, result);
    }

    Outcome outcome() {
        return outcome;
    }

    /** Sent any later, it would miss its deadline and take the connection down with it. */
    boolean isWorthSending(long now) {
        return !isSettled() && deadline - now > ANSWER_MARGIN;
    }

    int maxBytes() {
        return request.wireKeys().size() * Protocol.MAX_FRAME_BYTES;
    }

    void writeTo(ByteBuffer out, long now) {
        int wait = 0;
        if (request.waitSeconds() > 0) {
            wait = Durations.roundUpToSeconds(deadline - now);
            boolean late = now + wait * SECOND - deadline > TOLERATED_LATENESS;
            // Even a punctual request can reach the server late, so it is withdrawn too if its timeout is overdue.
            withdrawAt = deadline - (late ? ANSWER_MARGIN : ANSWER_MARGIN / 2);
        }
        notGrantedBefore = now;
        List<LockKey> keys = request.wireKeys();
        for (int i = 1; i < keys.size(); i++) {
            RequestFrames.extraKey(out, keys.get(i));
        }
        RequestFrames.acquire(out, wait, request.leaseSeconds(), owner, keys.get(0));
    }

    /** The next moment at which it needs attention if no answer comes. */
    long dueAt() {
        return withdrawn ? deadline : Math.min(withdrawAt, deadline);
    }

    /** By then a grant that nobody received has ended by itself. */
    long harmlessAt() {
        return deadline + (request.leaseSeconds() + 1) * SECOND;
    }

    @Override
    boolean isSettled() {
        return outcome != Outcome.PENDING;
    }

    @Override
    boolean hasCallbacks() {
        return future != null;
    }

    @Override
    void runCallbacks() {
        if (future != null) {
            future.deliver();
        }
    }
}
