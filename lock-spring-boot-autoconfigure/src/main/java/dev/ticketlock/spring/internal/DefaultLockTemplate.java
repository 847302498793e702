package dev.ticketlock.spring.internal;

import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.LockTemplate;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The template over an engine. */
public final class DefaultLockTemplate implements LockTemplate {
    private static final String ORIGIN = "LockTemplate";

    private final LockEngine engine;
    private final LockPlan waitingPlan;
    private final LockPlan skippingPlan;

    public DefaultLockTemplate(LockEngine engine) {
        this.engine = engine;
        this.waitingPlan = engine.plan(ORIGIN, LockOptions.defaults(), false, null, null);
        this.skippingPlan = engine.plan(ORIGIN, LockOptions.defaults(), true, null, null);
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // the result is the work's own, and a call that waits is never skipped
    public <T extends @Nullable Object, E extends Throwable> T execute(
            Collection<String> keys, LockOptions options, Work<T, E> work) throws E {
        return (T) enter(keys, options, false).run(work::run, false);
    }

    @Override
    @SuppressWarnings("unchecked") // the result is the work's own
    public <T, E extends Throwable> Optional<T> tryExecute(
            Collection<String> keys, LockOptions options, Work<? extends @Nullable T, E> work) throws E {
        ThreadBoundCall call = enter(keys, options, true);
        return call == null ? Optional.empty() : Optional.ofNullable((T) call.run(work::run, false));
    }

    /** Waits for the keys. Returns null if the call is to be skipped. */
    public @Nullable ThreadBoundCall enter(Collection<String> keys, LockOptions options, boolean skipIfLocked) {
        LockPlan plan = skipIfLocked ? skippingPlan : waitingPlan;
        if (!options.equals(LockOptions.defaults())) {
            plan = engine.plan(ORIGIN, options, skipIfLocked, null, null);
        }
        return ThreadBoundCall.enter(engine, plan, engine.keys(options.name(), keys));
    }
}
