package dev.ticketlock.spring.internal;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.spring.LockOptions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;

/** What every locked call of one application goes through, whether it comes from the annotation or the template. */
public final class LockEngine {
    private final LockClient client;
    private final LockDefaults defaults;
    private final List<ScopeGuard> guards;
    private final List<LockListener> listeners;
    private final RunningWork runningWork;

    public LockEngine(
            LockClient client,
            LockDefaults defaults,
            List<ScopeGuard> guards,
            List<LockListener> listeners,
            RunningWork runningWork) {
        this.client = client;
        this.defaults = defaults;
        this.guards = List.copyOf(guards);
        this.listeners = List.copyOf(listeners);
        this.runningWork = runningWork;
    }

    /**
     * Completes the options with the defaults.
     *
     * @throws dev.ticketlock.client.LockException if a value is out of range, or no grant could satisfy them all
     * @throws LockConfigurationException if the lock is fenced and there is no fence
     */
    public LockPlan plan(
            String origin,
            LockOptions options,
            boolean skipIfLocked,
            @Nullable TransactionAttribute transaction,
            @Nullable TransactionManager manager) {
        LockPlan plan = defaults.plan(origin, options, skipIfLocked, transaction, manager);
        if (plan.fenced() && guards.stream().noneMatch(ScopeGuard::fences)) {
            throw new LockConfigurationException(
                    "The lock is fenced, but the application has no database for the fence",
                    "Add spring-jdbc and a DataSource, or turn off fenced and ticketlock.fence.enabled");
        }
        return plan;
    }

    /** Lets the guards check an annotated method and get ready for it. */
    public void prepare(LockPlan plan) {
        guards.forEach(guard -> guard.prepare(plan));
    }

    /**
     * The wire keys for a value, or for each element of a collection or an array.
     *
     * @throws dev.ticketlock.client.InvalidLockKeyException if they would not name one thing on every instance
     */
    public List<String> keys(String name, @Nullable Object value) {
        return Keys.of(defaults.keyPrefix(), name, value);
    }

    /**
     * Opens a scope without blocking and without regard to the calling thread. Cancelling the future withdraws the
     * request.
     *
     * @param held what the caller holds already
     * @return the scope, which the caller must close; empty if the call is to be skipped
     */
    public CompletableFuture<Optional<LockScope>> openAsync(LockPlan plan, List<String> keys, List<Hold> held) {
        return new Acquisition(this, plan, keys, held).start();
    }

    LockClient client() {
        return client;
    }

    LockDefaults defaults() {
        return defaults;
    }

    List<ScopeGuard> guards() {
        return guards;
    }

    List<LockListener> listeners() {
        return listeners;
    }

    RunningWork runningWork() {
        return runningWork;
    }
}
