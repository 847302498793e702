package dev.ticketlock.verification.bench.load;

import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A lock as one chain of callbacks uses it. Its cycles never overlap. */
@FunctionalInterface
public interface AsyncLock {
    /** Starts to acquire the key. */
    void cycle(String key, Cycle cycle);

    /** The caller's side of a cycle. Any thread may call it. */
    interface Cycle {
        /** The key is held until the caller runs {@code release}, which it may do later and on another thread. */
        void granted(Runnable release);

        /** The key is released, or the cycle failed. */
        void finished(@Nullable Throwable failure);
    }

    /** Adapts an API of futures. */
    static <T> AsyncLock of(Function<String, CompletionStage<T>> acquire, Function<T, CompletionStage<?>> release) {
        return (key, cycle) -> acquire.apply(key).whenComplete((grant, failure) -> {
            if (failure != null) {
                cycle.finished(failure);
            } else {
                cycle.granted(() -> release.apply(grant).whenComplete((result, lost) -> cycle.finished(lost)));
            }
        });
    }
}
