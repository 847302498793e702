package dev.ticketlock.spring.internal.advice;

import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;

/** Intercepts the annotated methods. It is made before most beans, so it asks for what it needs at the first call. */
public final class DistributedLockAdvisor extends StaticMethodMatcherPointcutAdvisor {
    private static final long serialVersionUID = 1;

    private final transient Supplier<LockedMethods> lookup;
    private transient volatile @Nullable LockedMethods methods;

    public DistributedLockAdvisor(int order, Supplier<LockedMethods> lookup) {
        this.lookup = lookup;
        setOrder(order);
        setClassFilter(type -> !LockAnnotations.lockedMethods(type).isEmpty());
        setAdvice((MethodInterceptor) invocation -> {
            Method method = invocation.getMethod();
            Object target = invocation.getThis();
            Class<?> type = target == null ? method.getDeclaringClass() : target.getClass();
            return methods().get(method, type).invoke(invocation);
        });
    }

    /** Kept, as a context that is closing hands out no more beans. */
    LockedMethods methods() {
        LockedMethods found = methods;
        if (found == null) {
            found = lookup.get();
            methods = found;
        }
        return found;
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        return !LockAnnotations.find(LockAnnotations.implementation(method, targetClass), targetClass)
                .isEmpty();
    }
}
