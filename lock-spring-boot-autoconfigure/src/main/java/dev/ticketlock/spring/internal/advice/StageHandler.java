package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.client.LockException;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.ThreadBoundCall;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** For methods that return a stage: it acquires on the calling thread, and reports our failures through the stage. */
record StageHandler(LockEngine engine) implements ReturnHandler {
    @Override
    public boolean supports(Class<?> returnType) {
        return returnType == CompletionStage.class || returnType == CompletableFuture.class;
    }

    @Override
    public void prepare(LockedMethod method) {
        engine.prepare(method.plan());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // it is the result of the method
    public @Nullable Object invoke(LockedMethod method, MethodInvocation invocation) throws Throwable {
        try {
            ThreadBoundCall call = ThreadBoundCall.enter(engine, method.plan(), method.keys(invocation));
            return Objects.requireNonNull(call).run(ticket -> invocation.proceed(), true);
        } catch (LockException failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }
}
