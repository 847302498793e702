package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.spring.internal.KeyText;
import java.lang.reflect.Field;
import java.util.Objects;
import java.util.Set;
import org.springframework.expression.TypedValue;
import org.springframework.expression.spel.ExpressionState;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Literal;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.NullLiteral;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.ast.SpelNodeImpl;
import org.springframework.util.ReflectionUtils;

/**
 * Applies the rules for keys to a value that is about to become part of a longer text. SpEL joins a null in as "null",
 * which would put unrelated calls under one lock, and it has no hook there; so this node is put into the parsed tree.
 */
final class KeyOperand extends SpelNodeImpl {
    static final Field CHILDREN = Objects.requireNonNull(ReflectionUtils.findField(SpelNodeImpl.class, "children"));

    private static final Set<String> TEXT_BUILDERS = Set.of("append", "format", "formatted", "join", "valueOf");

    private final SpelNodeImpl operand;
    private final boolean concatenated;

    private KeyOperand(SpelNodeImpl operand, boolean concatenated) {
        super(operand.getStartPosition(), operand.getEndPosition());
        this.operand = operand;
        this.concatenated = concatenated;
    }

    static void insertInto(SpelNode node) {
        ReflectionUtils.makeAccessible(CHILDREN);
        SpelNodeImpl[] children = (SpelNodeImpl[]) Objects.requireNonNull(ReflectionUtils.getField(CHILDREN, node));
        boolean buildsText = node instanceof OpPlus
                || (node instanceof MethodReference call && TEXT_BUILDERS.contains(call.getName()));
        for (int i = 0; i < children.length; i++) {
            SpelNodeImpl child = children[i];
            insertInto(child);
            if (buildsText && (child instanceof NullLiteral || !(child instanceof Literal))) {
                children[i] = new KeyOperand(child, node instanceof OpPlus);
            }
        }
    }

    @Override
    public TypedValue getValueInternal(ExpressionState state) {
        TypedValue typed = operand.getValueInternal(state);
        Object value = typed.getValue();
        if (!concatenated) {
            KeyText.elements(value).forEach(KeyText::of);
            return typed;
        }
        return value instanceof Number || value instanceof String ? typed : new TypedValue(KeyText.of(value));
    }

    @Override
    public String toStringAST() {
        return operand.toStringAST();
    }
}
