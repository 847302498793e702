package dev.ticketlock.spring;

import dev.ticketlock.client.Ticket;
import java.util.Collection;
import java.util.Collections;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs code under a distributed lock, by the same rules as {@link DistributedLock}. It is thread-safe. The work runs
 * on the calling thread, at most once and never without the lock, and its exceptions pass through unwrapped. Every
 * failure of the lock itself is a {@link dev.ticketlock.client.LockException}.
 */
public interface LockTemplate {
    /** Work with a result. It must not release the ticket. */
    @FunctionalInterface
    interface Work<T extends @Nullable Object, E extends Throwable> {
        T run(Ticket ticket) throws E;
    }

    /** Work without a result. It must not release the ticket. */
    @FunctionalInterface
    interface Action<E extends Throwable> {
        void run(Ticket ticket) throws E;
    }

    /**
     * Waits for all the keys, runs the work under them, and returns its result. If that is a {@code CompletionStage},
     * the keys are held until it completes.
     */
    <T extends @Nullable Object, E extends Throwable> T execute(
            Collection<String> keys, LockOptions options, Work<T, E> work) throws E;

    default <T extends @Nullable Object, E extends Throwable> T execute(Collection<String> keys, Work<T, E> work)
            throws E {
        return execute(keys, LockOptions.defaults(), work);
    }

    default <T extends @Nullable Object, E extends Throwable> T execute(
            String key, LockOptions options, Work<T, E> work) throws E {
        return execute(Collections.singleton(key), options, work);
    }

    default <T extends @Nullable Object, E extends Throwable> T execute(String key, Work<T, E> work) throws E {
        return execute(key, LockOptions.defaults(), work);
    }

    /**
     * Like {@code execute}, but skips the work if another holder has a key. It waits only if the options set {@code
     * maxWait}. An outage still throws.
     *
     * @return the result; empty if the work was skipped or returned null
     */
    <T, E extends Throwable> Optional<T> tryExecute(
            Collection<String> keys, LockOptions options, Work<? extends @Nullable T, E> work) throws E;

    default <T, E extends Throwable> Optional<T> tryExecute(
            Collection<String> keys, Work<? extends @Nullable T, E> work) throws E {
        return tryExecute(keys, LockOptions.defaults(), work);
    }

    default <T, E extends Throwable> Optional<T> tryExecute(
            String key, LockOptions options, Work<? extends @Nullable T, E> work) throws E {
        return tryExecute(Collections.singleton(key), options, work);
    }

    default <T, E extends Throwable> Optional<T> tryExecute(String key, Work<? extends @Nullable T, E> work) throws E {
        return tryExecute(key, LockOptions.defaults(), work);
    }

    /** Like {@code execute}, for work without a result. */
    default <E extends Throwable> void run(Collection<String> keys, LockOptions options, Action<E> action) throws E {
        execute(keys, options, ticket -> {
            action.run(ticket);
            return true;
        });
    }

    default <E extends Throwable> void run(Collection<String> keys, Action<E> action) throws E {
        run(keys, LockOptions.defaults(), action);
    }

    default <E extends Throwable> void run(String key, LockOptions options, Action<E> action) throws E {
        run(Collections.singleton(key), options, action);
    }

    default <E extends Throwable> void run(String key, Action<E> action) throws E {
        run(key, LockOptions.defaults(), action);
    }

    /** Like {@code tryExecute}, for work without a result. Returns whether the work ran. */
    default <E extends Throwable> boolean tryRun(Collection<String> keys, LockOptions options, Action<E> action)
            throws E {
        Optional<Boolean> ran = tryExecute(keys, options, ticket -> {
            action.run(ticket);
            return true;
        });
        return ran.isPresent();
    }

    default <E extends Throwable> boolean tryRun(Collection<String> keys, Action<E> action) throws E {
        return tryRun(keys, LockOptions.defaults(), action);
    }

    default <E extends Throwable> boolean tryRun(String key, LockOptions options, Action<E> action) throws E {
        return tryRun(Collections.singleton(key), options, action);
    }

    default <E extends Throwable> boolean tryRun(String key, Action<E> action) throws E {
        return tryRun(key, LockOptions.defaults(), action);
    }
}
