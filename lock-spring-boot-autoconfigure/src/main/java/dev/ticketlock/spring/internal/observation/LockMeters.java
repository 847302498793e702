package dev.ticketlock.spring.internal.observation;

import static java.util.Objects.requireNonNull;

import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.internal.LockListener;
import dev.ticketlock.spring.internal.LockPlan;
import dev.ticketlock.spring.internal.LockTrace;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts locked calls by the lock's name. A call allocates nothing here. */
public final class LockMeters implements LockListener {
    private final LockNames<Meters> byName;

    public LockMeters(MeterRegistry registry) {
        byName = new LockNames<>(name -> new Meters(registry, name));
    }

    @Override
    public LockTrace waiting(LockPlan plan, List<String> keys) {
        Meters meters = byName.get(plan.name());
        meters.waiting.incrementAndGet();
        return meters;
    }

    /** All start at zero with a name's first call, since a series that is born at one shows no increase. */
    private static final class Meters implements LockTrace {
        private final Map<WaitOutcome, Counter> acquisitions = new EnumMap<>(WaitOutcome.class);
        private final AtomicInteger waiting = new AtomicInteger();
        private final AtomicInteger held = new AtomicInteger();
        private final Counter refusedCommits;
        private final Counter overruns;
        private final Counter withheldReleases;

        Meters(MeterRegistry registry, String name) {
            for (WaitOutcome outcome : WaitOutcome.values()) {
                Counter.Builder waits = counter("acquisitions", "Waits for a lock that have ended", name);
                acquisitions.put(outcome, waits.tag("outcome", outcome.tag()).register(registry));
            }
            gauge("locks.waiting", "Calls that wait for a lock", name, waiting).register(registry);
            gauge("locks.held", "Tickets that this instance holds", name, held).register(registry);
            refusedCommits = counter("commits.refused", "Transactions rolled back for want of lease", name)
                    .register(registry);
            overruns = counter("lease.overruns", "Leases that ended before their work did", name)
                    .register(registry);
            withheldReleases = counter("releases.withheld", "Locks left to expire, as a commit may still land", name)
                    .register(registry);
        }

        private static Counter.Builder counter(String meter, String description, String name) {
            return Counter.builder("ticketlock." + meter)
                    .description(description)
                    .tag("name", name);
        }

        private static Gauge.Builder<?> gauge(String meter, String description, String name, AtomicInteger value) {
            return Gauge.builder("ticketlock." + meter, value::get)
                    .description(description)
                    .tag("name", name);
        }

        @Override
        public void notAcquired(Throwable failure, boolean skipped) {
            waitEnded(WaitOutcome.of(failure, skipped));
        }

        @Override
        public void acquired(Ticket ticket) {
            held.incrementAndGet();
            waitEnded(WaitOutcome.ACQUIRED);
        }

        private void waitEnded(WaitOutcome outcome) {
            waiting.decrementAndGet();
            requireNonNull(acquisitions.get(outcome)).increment();
        }

        @Override
        public void commitRefused() {
            refusedCommits.increment();
        }

        @Override
        public void overran() {
            overruns.increment();
        }

        @Override
        public void letGo(boolean inDoubt) {
            held.decrementAndGet();
            if (inDoubt) {
                withheldReleases.increment();
            }
        }
    }
}
