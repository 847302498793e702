package dev.ticketlock.spring.internal.advice;

import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Locks methods with one kind of return type. A bean of this type adds support for a deferred type. */
public interface ReturnHandler {
    boolean supports(Class<?> returnType);

    /** Whether the method has a result that can say it was skipped. */
    default boolean canSkip(Method method) {
        return false;
    }

    /**
     * Called for each annotated method that this handler will lock, at startup or before its first call.
     *
     * @throws dev.ticketlock.spring.internal.LockConfigurationException to refuse the method
     */
    default void prepare(LockedMethod method) {}

    /** Runs the invocation under the lock. The method's condition has been found true. */
    @Nullable
    Object invoke(LockedMethod method, MethodInvocation invocation) throws Throwable;
}
