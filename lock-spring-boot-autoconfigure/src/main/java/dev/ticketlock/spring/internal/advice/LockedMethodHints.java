package dev.ticketlock.spring.internal.advice;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.annotation.ReflectiveProcessor;

/** Keeps, for a native image, what a lock's expressions reach by reflection. */
public final class LockedMethodHints implements ReflectiveProcessor {
    @Override
    public void registerReflectionHints(ReflectionHints hints, AnnotatedElement element) {
        hints.registerField(KeyOperand.CHILDREN);
        hints.registerType(LockExpression.Root.class, MemberCategory.INVOKE_PUBLIC_METHODS);
        List<Method> methods =
                element instanceof Method method ? List.of(method) : LockAnnotations.lockedMethods((Class<?>) element);
        for (Method method : methods) {
            hints.registerMethod(method, ExecutableMode.INVOKE);
            new BindingReflectionHintsRegistrar().registerReflectionHints(hints, method.getGenericParameterTypes());
            for (Class<?> parameter : method.getParameterTypes()) {
                hints.registerType(parameter, MemberCategory.INVOKE_PUBLIC_METHODS);
            }
        }
    }
}
