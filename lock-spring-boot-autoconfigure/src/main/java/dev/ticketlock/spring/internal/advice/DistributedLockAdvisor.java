package dev.ticketlock.spring.internal.advice;

import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.util.function.SingletonSupplier;

/** Intercepts the annotated methods. It is made before most beans, so it asks for what it needs at the first call. */
public final class DistributedLockAdvisor extends StaticMethodMatcherPointcutAdvisor {
    private static final long serialVersionUID = 1;

    public DistributedLockAdvisor(int order, Supplier<LockedMethods> lockedMethods) {
        SingletonSupplier<LockedMethods> methods = SingletonSupplier.of(lockedMethods);
        setOrder(order);
        setClassFilter(type -> !LockAnnotations.lockedMethods(type).isEmpty());
        setAdvice((MethodInterceptor) invocation -> {
            Method method = invocation.getMethod();
            Object target = invocation.getThis();
            Class<?> type = target == null ? method.getDeclaringClass() : target.getClass();
            return methods.obtain().get(method, type).invoke(invocation);
        });
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        return !LockAnnotations.find(LockAnnotations.implementation(method, targetClass), targetClass)
                .isEmpty();
    }
}
