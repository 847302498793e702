package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.spring.internal.DeferredTypes;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.ThreadBoundCall;
import java.lang.reflect.Method;
import java.util.Optional;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** For methods whose work is done when they return. */
record BlockingHandler(LockEngine engine) implements ReturnHandler {
    @Override
    public boolean supports(Class<?> returnType) {
        return !DeferredTypes.isDeferred(returnType);
    }

    @Override
    public boolean canSkip(Method method) {
        return method.getReturnType() == void.class || method.getReturnType() == Optional.class;
    }

    @Override
    public void prepare(LockedMethod method) {
        engine.prepare(method.plan());
    }

    @Override
    public @Nullable Object invoke(LockedMethod method, MethodInvocation invocation) throws Throwable {
        ThreadBoundCall call = ThreadBoundCall.enter(engine, method.plan(), method.keys(invocation));
        if (call == null) {
            return invocation.getMethod().getReturnType() == void.class ? null : Optional.empty();
        }
        return call.run(ticket -> invocation.proceed(), false);
    }
}
