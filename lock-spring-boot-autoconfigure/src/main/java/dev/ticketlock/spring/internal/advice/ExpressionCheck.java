package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.spring.internal.LockConfigurationException;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.ConstructorReference;
import org.springframework.expression.spel.ast.FunctionReference;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.InlineMap;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.TypeReference;
import org.springframework.expression.spel.ast.VariableReference;

/** Refuses the names in an expression that stand for nothing. SpEL would read an unknown variable as null. */
record ExpressionCheck(String subject, Set<String> variables, BeanFactory beanFactory) {
    /** Returns whether the expression has the same value at every call. */
    boolean checkAndTellIfConstant(SpelNode tree) {
        return visit(tree, true, true);
    }

    static String nameOf(SpelNode variableOrBean) {
        return variableOrBean.toStringAST().substring(1).replace("'", "");
    }

    /**
     * Checks a node and all below it.
     *
     * @param onRoot whether a bare name here is looked up on {@code #root}
     * @param argumentsOnRoot whether one in a method's arguments is: not so within a projection or a selection
     */
    private boolean visit(SpelNode node, boolean onRoot, boolean argumentsOnRoot) {
        boolean constant = checkName(node, onRoot);
        boolean perElement = node instanceof Projection || node instanceof Selection;
        boolean childrenOnRoot =
                node instanceof Indexer || (node instanceof MethodReference ? argumentsOnRoot : onRoot);
        for (int i = 0; i < node.getChildCount(); i++) {
            SpelNode child = node.getChild(i);
            boolean isBareMapKey = child instanceof PropertyOrFieldReference
                    && (node instanceof Indexer || (node instanceof InlineMap && i % 2 == 0));
            boolean hasOwnSubject = perElement || (node instanceof CompoundExpression && i > 0);
            constant &= visit(child, childrenOnRoot && !hasOwnSubject && !isBareMapKey, argumentsOnRoot && !perElement);
        }
        return constant;
    }

    private boolean checkName(SpelNode node, boolean onRoot) {
        if (node instanceof VariableReference || node instanceof FunctionReference) {
            String name = nameOf(node);
            if (!variables.contains(name) && !name.equals("root") && !name.equals("this")) {
                throw unknown("the unknown variable #" + name);
            }
            return false;
        }
        if (node instanceof PropertyOrFieldReference property && onRoot) {
            if (BeanUtils.getPropertyDescriptor(LockExpression.Root.class, property.getName()) == null) {
                throw unknown(property.getName() + ", which is neither a #variable nor 'quoted text'");
            }
            return false;
        }
        if (node instanceof BeanReference) {
            if (!beanFactory.containsBean(nameOf(node))) {
                throw new LockConfigurationException(
                        subject + " uses the unknown bean " + node.toStringAST(), "Correct the bean's name");
            }
            return false;
        }
        return !(node instanceof TypeReference
                || node instanceof ConstructorReference
                || (node instanceof MethodReference && onRoot));
    }

    private LockConfigurationException unknown(String what) {
        String known = variables.stream().map(name -> "#" + name).collect(Collectors.joining(", "));
        return new LockConfigurationException(
                subject + " uses " + what,
                variables.isEmpty()
                        ? "The method has no parameters: put literal text in the name attribute"
                        : "Use one of " + known + ". If a parameter's name is missing, compile with -parameters");
    }
}
