package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.spring.DistributedLock;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.DecoratingProxy;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotationPredicates;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.ConcurrentReferenceHashMap;
import org.springframework.util.ReflectionUtils;

/** Finds the annotation that applies to a method: its own, that of a method it overrides, or else its class's. */
final class LockAnnotations {
    private static final Map<Class<?>, List<Method>> LOCKED_METHODS = new ConcurrentReferenceHashMap<>();

    private LockAnnotations() {}

    /** The class's methods that have a lock, whether or not a proxy can reach them. */
    static List<Method> lockedMethods(Class<?> type) {
        return LOCKED_METHODS.computeIfAbsent(ClassUtils.getUserClass(type), LockAnnotations::scan);
    }

    private static List<Method> scan(Class<?> type) {
        if (!Proxy.isProxyClass(type) && !AnnotationUtils.isCandidateClass(type, DistributedLock.class)) {
            return List.of();
        }
        boolean classIsLocked = !nearest(type).isEmpty();
        return Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS))
                .filter(method -> !nearest(method).isEmpty() || (classIsLocked && takesClassLock(method, type)))
                .toList();
    }

    /** The method that runs when this one is called on an instance of the class. */
    static Method implementation(Method method, Class<?> type) {
        return AopUtils.getMostSpecificMethod(method, ClassUtils.getUserClass(type));
    }

    /** Empty if the implementation has no lock. More than one is the user's mistake. */
    static List<MergedAnnotation<DistributedLock>> find(Method implementation, Class<?> type) {
        List<MergedAnnotation<DistributedLock>> own = nearest(implementation);
        return own.isEmpty() && takesClassLock(implementation, type) ? nearest(ClassUtils.getUserClass(type)) : own;
    }

    private static List<MergedAnnotation<DistributedLock>> nearest(AnnotatedElement element) {
        MergedAnnotations all = MergedAnnotations.from(element, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY);
        return all.isPresent(DistributedLock.class)
                ? all.stream(DistributedLock.class)
                        .filter(MergedAnnotationPredicates.firstRunOf(MergedAnnotation::getAggregateIndex))
                        .toList()
                : List.of();
    }

    private static boolean takesClassLock(Method method, Class<?> type) {
        // A repository is a proxy already, and has a proxy's own methods.
        boolean isPlumbing = Proxy.isProxyClass(type)
                && (ClassUtils.hasMethod(Advised.class, method) || ClassUtils.hasMethod(DecoratingProxy.class, method));
        return !isPlumbing
                && !Modifier.isPrivate(method.getModifiers())
                && !Modifier.isStatic(method.getModifiers())
                && !isHiddenFrom(type, method)
                && !ReflectionUtils.isObjectMethod(method);
    }

    /** A proxy lives in its class's package, and cannot override what only another package sees. */
    static boolean isHiddenFrom(Class<?> type, Method method) {
        return (method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.PRIVATE)) == 0
                && !method.getDeclaringClass().getPackageName().equals(type.getPackageName());
    }
}
