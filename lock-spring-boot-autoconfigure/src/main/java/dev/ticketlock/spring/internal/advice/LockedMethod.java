package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.client.InvalidLockKeyException;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.LockPlan;
import java.util.List;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.ExpressionException;

/** An annotated method, with everything resolved that does not depend on its arguments. */
public final class LockedMethod {
    private final LockEngine engine;
    private final LockPlan plan;
    private final ReturnHandler handler;
    private final @Nullable LockExpression condition;
    private final @Nullable LockExpression variableKey;
    private final List<String> constantKeys;

    LockedMethod(
            LockEngine engine,
            LockPlan plan,
            ReturnHandler handler,
            @Nullable LockExpression key,
            @Nullable LockExpression condition) {
        this.engine = engine;
        this.plan = plan;
        this.handler = handler;
        this.condition = condition;
        if (key == null) {
            this.variableKey = null;
            this.constantKeys = engine.keys("", plan.name());
        } else if (key.isConstant()) {
            this.variableKey = null;
            this.constantKeys = engine.keys(plan.name(), key.constantValue());
        } else {
            this.variableKey = key;
            this.constantKeys = List.of();
        }
    }

    public LockPlan plan() {
        return plan;
    }

    /**
     * The wire keys for this call.
     *
     * @throws InvalidLockKeyException if the expression fails or its value cannot be a key
     */
    public List<String> keys(MethodInvocation invocation) {
        if (variableKey == null) {
            return constantKeys;
        }
        try {
            return engine.keys(plan.name(), variableKey.evaluate(invocation));
        } catch (InvalidLockKeyException | ExpressionException e) {
            throw new InvalidLockKeyException(
                    plan.origin() + " did not run, as its key " + variableKey + " is invalid. " + e.getMessage(), e);
        }
    }

    @Nullable
    Object invoke(MethodInvocation invocation) throws Throwable {
        return isLocked(invocation) ? handler.invoke(this, invocation) : invocation.proceed();
    }

    /** Only a plain false leaves the lock out. */
    private boolean isLocked(MethodInvocation invocation) {
        if (condition == null) {
            return true;
        }
        Object value = condition.evaluate(invocation);
        if (value instanceof Boolean locked) {
            return locked;
        }
        throw new IllegalArgumentException(plan.origin() + " did not run, as its lock's condition " + condition
                + " gave " + (value == null ? "null" : "a " + value.getClass().getName()) + " and not true or false");
    }
}
