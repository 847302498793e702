package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.client.LockException;
import dev.ticketlock.spring.DistributedLock;
import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.LockPlan;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.expression.ExpressionException;
import org.springframework.util.ClassUtils;

/** Resolves and checks each annotated method once. */
public final class LockedMethods {
    private final Map<MethodClassKey, LockedMethod> resolved = new ConcurrentHashMap<>();
    private final LockEngine engine;
    private final ConfigurableListableBeanFactory beanFactory;
    private final DeclaredTransactions transactions;
    private final List<ReturnHandler> handlers;

    public LockedMethods(LockEngine engine, List<ReturnHandler> handlers, ConfigurableListableBeanFactory beanFactory) {
        this.engine = engine;
        this.beanFactory = beanFactory;
        this.transactions = new DeclaredTransactions(beanFactory);
        this.handlers = new ArrayList<>(List.of(new StageHandler(engine)));
        this.handlers.addAll(handlers);
        this.handlers.add(new BlockingHandler(engine));
    }

    /** Throws {@link LockConfigurationException} naming the method, if its annotation cannot work. */
    LockedMethod get(Method method, Class<?> type) {
        MethodClassKey key = new MethodClassKey(method, type);
        LockedMethod locked = resolved.get(key);
        if (locked == null) {
            // Not computeIfAbsent: resolving can create beans, which come back here.
            Method implementation = LockAnnotations.implementation(method, type);
            locked = implementation.equals(method) ? resolve(method, type) : get(implementation, type);
            resolved.put(key, locked);
        }
        return locked;
    }

    private LockedMethod resolve(Method method, Class<?> type) {
        List<MergedAnnotation<DistributedLock>> found = LockAnnotations.find(method, type);
        Object source = found.get(0).getSource();
        Class<?> owner = ClassUtils.getUserClass(type);
        if (Proxy.isProxyClass(type)) {
            owner = source instanceof Method declared ? declared.getDeclaringClass() : type.getInterfaces()[0];
        }
        String origin = owner.getName() + "." + method.getName();
        String prefix = "@DistributedLock on " + origin + " cannot work. ";
        try {
            if (found.size() > 1) {
                throw new LockConfigurationException(
                        "It has " + found.size() + " lock annotations", "Keep one, with a list of keys: {#a, #b}");
            }
            requireInterceptable(method, owner);
            Signature signature = new Signature(method, source instanceof Method declared ? declared : method);
            return resolve(found.get(0).synthesize(), signature, ClassUtils.getUserClass(type), origin);
        } catch (LockConfigurationException e) {
            throw new LockConfigurationException(prefix + e.problem(), e.remedy(), e.getCause());
        } catch (LockException | ExpressionException e) {
            throw new LockConfigurationException(prefix + e.getMessage(), "Correct the annotation's attributes", e);
        }
    }

    private LockedMethod resolve(DistributedLock annotation, Signature signature, Class<?> type, String origin) {
        Method method = signature.implementation();
        ReturnHandler handler = handlerFor(method, annotation.skipIfLocked());
        LockOptions options = new AnnotationOptions(beanFactory).read(annotation);
        DeclaredTransactions.Declared transaction = transactions.of(method, type);
        LockPlan plan =
                engine.plan(origin, options, annotation.skipIfLocked(), transaction.attribute(), transaction.manager());
        LockedMethod locked = new LockedMethod(
                engine,
                plan,
                handler,
                annotation.key().isBlank() ? null : LockExpression.key(annotation.key(), signature, beanFactory),
                annotation.condition().isBlank()
                        ? null
                        : LockExpression.condition(annotation.condition(), signature, beanFactory));
        handler.prepare(locked);
        return locked;
    }

    private static void requireInterceptable(Method method, Class<?> owner) {
        if (LockAnnotations.isHiddenFrom(owner, method)) {
            throw new LockConfigurationException(
                    "The method is package-private in another package, so no proxy can intercept it",
                    "Make it public or protected");
        }
        int forbidden = Proxy.isProxyClass(method.getDeclaringClass())
                ? 0
                : method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
        if (forbidden != 0) {
            throw new LockConfigurationException(
                    "The method is " + Modifier.toString(forbidden) + ", so no proxy can intercept it",
                    "Remove that modifier and call the method from another bean, or use LockTemplate inside it");
        }
    }

    private ReturnHandler handlerFor(Method method, boolean skipIfLocked) {
        boolean suspends = KotlinDetector.isSuspendingFunction(method);
        String returned = method.getReturnType().getName();
        ReturnHandler handler = handlers.stream()
                .filter(candidate -> !suspends && candidate.supports(method.getReturnType()))
                .findFirst()
                .orElseThrow(() -> new LockConfigurationException(
                        (suspends ? "It is a suspending function" : "It returns " + returned)
                                + ", so its work could go on after the lock is released",
                        "Return a finished value, a CompletableFuture, a Mono or a Flux"));
        if (skipIfLocked && !handler.canSkip(method)) {
            throw new LockConfigurationException(
                    "It has skipIfLocked, but a skipped call has no " + returned + " to return",
                    "Return void or Optional, or catch LockTimeoutException in place of skipIfLocked");
        }
        return handler;
    }
}
