package dev.ticketlock.spring.internal;

import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ReactiveAdapterRegistry;

/** The types of result whose work is still to come when the method returns. */
public final class DeferredTypes {
    /** By name, as most of them may be absent. */
    private static final Set<String> PUBLISHERS = Set.of(
            "java.util.concurrent.Flow$Publisher", "org.reactivestreams.Publisher", "kotlinx.coroutines.flow.Flow");

    private static final Set<String> OTHERS = Set.of(
            "java.util.concurrent.Callable",
            "java.util.concurrent.CompletionStage",
            "java.util.concurrent.Future",
            "java.util.stream.BaseStream",
            "kotlin.sequences.Sequence",
            "kotlinx.coroutines.Job",
            "org.springframework.web.context.request.async.DeferredResult",
            "org.springframework.web.context.request.async.WebAsyncTask",
            "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter",
            "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody");

    private static final ClassValue<Boolean> IS_PUBLISHER = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return isAnyOf(PUBLISHERS, type);
        }
    };

    private DeferredTypes() {}

    public static boolean isDeferred(Class<?> type) {
        return isAnyOf(PUBLISHERS, type)
                || isAnyOf(OTHERS, type)
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
    }

    /** Catches a publisher that no signature showed. It has not started, so to refuse it loses no work. */
    static void refuseLazy(@Nullable Object result, LockPlan plan) {
        if (result != null && IS_PUBLISHER.get(result.getClass())) {
            throw new LockConfigurationException(
                    "The work under " + plan.origin() + " returned a publisher, which would run after the release",
                    "Use @DistributedLock on a method that is declared to return Mono or Flux");
        }
    }

    private static boolean isAnyOf(Set<String> names, @Nullable Class<?> type) {
        return type != null
                && (names.contains(type.getName())
                        || isAnyOf(names, type.getSuperclass())
                        || Arrays.stream(type.getInterfaces()).anyMatch(parent -> isAnyOf(names, parent)));
    }
}
