package dev.ticketlock.spring.internal.advice;

import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.core.DefaultParameterNameDiscoverer;

/**
 * A locked method as its expressions see it.
 *
 * @param declaration where the annotation stands: the implementation, or a method that it overrides
 */
record Signature(Method implementation, Method declaration) {
    /** Each name that an expression may use for an argument, with the argument's position. */
    Map<String, Integer> variables() {
        Map<String, Integer> positions = new LinkedHashMap<>();
        for (Method method : List.of(declaration, implementation)) {
            String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
            for (int i = 0; names != null && i < names.length; i++) {
                positions.putIfAbsent(names[i], i);
            }
        }
        for (int i = 0; i < implementation.getParameterCount(); i++) {
            positions.putIfAbsent("p" + i, i);
            positions.putIfAbsent("a" + i, i);
        }
        return positions;
    }
}
