package dev.ticketlock.spring.internal.actuator;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.internal.LockListener;
import dev.ticketlock.spring.internal.LockPlan;
import dev.ticketlock.spring.internal.LockTrace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Lists the locks that this instance holds or waits for, oldest first. It never asks the server. */
@Endpoint(id = "ticketlock")
public class LocksEndpoint implements LockListener {
    static final int MAX_LISTED = 500;

    public record Held(
            String name, String origin, List<String> keys, long token, long heldMillis, long remainingMillis) {}

    public record Waiting(String name, String origin, List<String> keys, long waitedMillis, long maxWaitMillis) {}

    public record Locks(int heldCount, int waitingCount, List<Held> held, List<Waiting> waiting)
            implements OperationResponseBody {}

    private record Grant(Ticket ticket, long atNanos) {}

    private final Set<Call> calls = ConcurrentHashMap.newKeySet();

    @Override
    public LockTrace waiting(LockPlan plan, List<String> keys) {
        Call call = new Call(plan, keys);
        calls.add(call);
        return call;
    }

    @ReadOperation
    public Locks locks() {
        List<Held> held = new ArrayList<>();
        List<Waiting> waiting = new ArrayList<>();
        for (Call call : calls) {
            LockPlan plan = call.plan;
            Grant grant = call.grant;
            if (grant == null) {
                waiting.add(new Waiting(
                        plan.name(),
                        plan.origin(),
                        call.keys,
                        millisSince(call.sinceNanos),
                        plan.maxWait().toMillis()));
            } else {
                Ticket ticket = grant.ticket();
                held.add(new Held(
                        plan.name(),
                        plan.origin(),
                        call.keys,
                        ticket.token(),
                        millisSince(grant.atNanos()),
                        ticket.remaining().toMillis()));
            }
        }
        return new Locks(
                held.size(), waiting.size(), oldest(held, Held::heldMillis), oldest(waiting, Waiting::waitedMillis));
    }

    private static <T> List<T> oldest(List<T> entries, ToLongFunction<T> age) {
        return entries.stream()
                .sorted(Comparator.comparingLong(age).reversed())
                .limit(MAX_LISTED)
                .toList();
    }

    private static long millisSince(long nanos) {
        return NANOSECONDS.toMillis(System.nanoTime() - nanos);
    }

    private final class Call implements LockTrace {
        private final LockPlan plan;
        private final List<String> keys;
        private final long sinceNanos = System.nanoTime();
        private volatile @Nullable Grant grant;

        Call(LockPlan plan, List<String> keys) {
            this.plan = plan;
            this.keys = keys;
        }

        @Override
        public void notAcquired(Throwable failure, boolean skipped) {
            calls.remove(this);
        }

        @Override
        public void acquired(Ticket ticket) {
            grant = new Grant(ticket, System.nanoTime());
        }

        @Override
        public void letGo(boolean inDoubt) {
            calls.remove(this);
        }
    }
}
