package dev.ticketlock.spring.internal.observation;

import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.internal.LockListener;
import dev.ticketlock.spring.internal.LockPlan;
import dev.ticketlock.spring.internal.LockTrace;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Observes each wait and each hold. Both are children of the caller's observation; the body's are the hold's. */
public final class LockObservations implements LockListener {
    private final ObservationRegistry registry;
    private final LockNames<String> names = new LockNames<>(Function.identity());

    public LockObservations(ObservationRegistry registry) {
        this.registry = registry;
    }

    @Override
    public LockTrace waiting(LockPlan plan, List<String> keys) {
        return new Trace(names.get(plan.name()));
    }

    private final class Trace implements LockTrace {
        private final String name;
        private final Observation wait;
        // Made on the calling thread, whose observation becomes its parent: the grant may arrive on another.
        private final Observation hold;
        private Observation.Scope body = Observation.Scope.NOOP;
        private volatile boolean commitRefused;
        private volatile @Nullable Throwable failure;

        Trace(String name) {
            this.name = name;
            hold = observation("hold", "ticketlock.hold");
            wait = observation("wait", "ticketlock.wait").start();
        }

        private Observation observation(String verb, String observationName) {
            return Observation.createNotStarted(observationName, registry)
                    .contextualName("lock " + verb + " " + name)
                    .lowCardinalityKeyValue("name", name);
        }

        @Override
        public void notAcquired(Throwable cause, boolean skipped) {
            stop(wait, WaitOutcome.of(cause, skipped).tag(), skipped ? null : cause);
        }

        @Override
        public void acquired(Ticket ticket) {
            stop(wait, WaitOutcome.ACQUIRED.tag(), null);
            hold.highCardinalityKeyValue("token", Long.toString(ticket.token())).start();
        }

        @Override
        public void bodyEntered() {
            body = hold.openScope();
        }

        @Override
        public void bodyLeft() {
            body.close();
        }

        @Override
        public void finished(@Nullable Throwable cause) {
            failure = cause;
        }

        @Override
        public void commitRefused() {
            commitRefused = true;
        }

        @Override
        public void letGo(boolean inDoubt) {
            stop(hold, inDoubt ? "in_doubt" : commitRefused ? "commit_refused" : "released", failure);
        }
    }

    private static void stop(Observation observation, String outcome, @Nullable Throwable failure) {
        if (failure != null) {
            observation.error(failure);
        }
        observation.lowCardinalityKeyValue("outcome", outcome).stop();
    }
}
