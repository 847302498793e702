package dev.ticketlock.spring.internal.reactive;

import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.LockPlan;
import dev.ticketlock.spring.internal.advice.LockedMethod;
import dev.ticketlock.spring.internal.advice.ReturnHandler;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import org.aopalliance.intercept.MethodInvocation;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.transaction.TransactionManager;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Turns a call of a Mono or Flux method into a publisher that takes the lock, and only then calls the method. */
public final class ReactorReturnHandler implements ReturnHandler {
    private static final boolean R2DBC_PRESENT = ClassUtils.isPresent(
            "org.springframework.r2dbc.connection.R2dbcTransactionManager",
            ReactorReturnHandler.class.getClassLoader());

    private final LockEngine engine;

    public ReactorReturnHandler(LockEngine engine) {
        this.engine = engine;
    }

    @Override
    public boolean supports(Class<?> returnType) {
        return returnType == Mono.class || returnType == Flux.class;
    }

    /** A skipped call completes empty. */
    @Override
    public boolean canSkip(Method method) {
        return true;
    }

    @Override
    public void prepare(LockedMethod method) {
        LockPlan plan = method.plan();
        if (plan.fenced()) {
            throw new LockConfigurationException(
                    plan.origin() + " returns a Mono or Flux and is fenced, but the fence needs JDBC or JPA",
                    "Fence only blocking methods, with fenced = true rather than ticketlock.fence.enabled. A reactive"
                            + " method finds its Ticket in the Reactor context, and can compare the token in its own SQL");
        }
        TransactionManager manager = plan.transactionManager();
        if (manager != null && !(R2DBC_PRESENT && GuardedConnectionFactory.install(manager))) {
            throw new LockConfigurationException(
                    plan.origin() + " returns a Mono or Flux, but its transaction manager is a "
                            + manager.getClass().getName() + ", whose commit cannot be checked against the lease",
                    "Name an R2dbcTransactionManager in @Transactional, or make the method a blocking one");
        }
    }

    @Override
    public Object invoke(LockedMethod method, MethodInvocation invocation) {
        Flux<Object> locked = lockEachSubscription(method, (ProxyMethodInvocation) invocation);
        // Not next(), which would cancel at the value and hand it on before the commit.
        return invocation.getMethod().getReturnType() == Flux.class ? locked : locked.singleOrEmpty();
    }

    private Flux<Object> lockEachSubscription(LockedMethod method, ProxyMethodInvocation invocation) {
        List<String> keys;
        try {
            keys = method.keys(invocation);
        } catch (RuntimeException invalid) {
            return Flux.error(invalid);
        }
        Flux<Object> body = Flux.defer(() -> Flux.<Object>from(proceed(invocation, method.plan())));
        return Flux.deferContextual(context -> OpenTransactions.find()
                .flatMapMany(transactions ->
                        new LockedSubscription(engine, method.plan(), keys, context, transactions).run(body)));
    }

    private static Publisher<?> proceed(ProxyMethodInvocation invocation, LockPlan plan) {
        try {
            return (Publisher<?>) Objects.requireNonNull(
                    invocation.invocableClone().proceed(), () -> plan.origin() + " returned null");
        } catch (Throwable failure) {
            return Flux.error(failure);
        }
    }
}
