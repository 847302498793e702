package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.spring.internal.LockConfigurationException;
import java.lang.reflect.Method;
import java.util.Map;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;

/** A key or a condition, parsed and checked once. Arguments reach it as values, and are never parsed. */
final class LockExpression {
    private final SpelExpression expression;
    private final Method method;
    private final Map<String, Integer> variables;
    private final boolean constant;

    /** The position of the argument that is the whole expression, as in most keys. */
    private final @Nullable Integer soleArgument;

    /** Holds the caches of reflection, which each call's context borrows. */
    private final StandardEvaluationContext shared = new StandardEvaluationContext();

    private LockExpression(String attribute, String text, Signature signature, ConfigurableBeanFactory beanFactory) {
        try {
            this.expression = new SpelExpressionParser().parseRaw(text);
        } catch (ParseException | IllegalStateException e) {
            throw new LockConfigurationException(
                    "Its " + attribute + " \"" + text + "\" does not parse: " + e.getMessage(),
                    "Write SpEL, with literal text in single quotes, as in \"'order:' + #id\"",
                    e);
        }
        this.method = signature.implementation();
        this.variables = signature.variables();
        SpelNode tree = expression.getAST();
        this.constant = new ExpressionCheck("Its " + attribute + " \"" + text + "\"", variables.keySet(), beanFactory)
                .checkAndTellIfConstant(tree);
        this.soleArgument = tree instanceof VariableReference ? variables.get(ExpressionCheck.nameOf(tree)) : null;
        shared.setBeanResolver(new BeanFactoryResolver(beanFactory));
        shared.setTypeLocator(new StandardTypeLocator(beanFactory.getBeanClassLoader()));
        // Creates the lazy parts now, before threads share them.
        shared.applyDelegatesTo(new StandardEvaluationContext());
    }

    static LockExpression key(String text, Signature signature, ConfigurableBeanFactory beanFactory) {
        LockExpression key = new LockExpression("key", text, signature, beanFactory);
        KeyOperand.insertInto(key.expression.getAST());
        return key;
    }

    static LockExpression condition(String text, Signature signature, ConfigurableBeanFactory beanFactory) {
        LockExpression condition = new LockExpression("condition", text, signature, beanFactory);
        if (condition.isConstant() && !(condition.constantValue() instanceof Boolean)) {
            throw new LockConfigurationException(
                    "Its condition " + condition + " is neither true nor false", "Write a test, as in \"#amount > 0\"");
        }
        return condition;
    }

    boolean isConstant() {
        return constant;
    }

    @Nullable
    Object constantValue() {
        return expression.getValue(shared);
    }

    @Nullable
    Object evaluate(MethodInvocation invocation) {
        @Nullable Object[] arguments = invocation.getArguments();
        if (soleArgument != null) {
            return arguments[soleArgument];
        }
        StandardEvaluationContext context = new StandardEvaluationContext(new Root(method, invocation)) {
            @Override
            public @Nullable Object lookupVariable(String name) {
                Integer position = variables.get(name);
                return position == null ? null : arguments[position];
            }
        };
        shared.applyDelegatesTo(context);
        return expression.getValue(context);
    }

    @Override
    public String toString() {
        return "\"" + expression.getExpressionString() + "\"";
    }

    /** What {@code #root} offers, as in {@code @Cacheable}. */
    public static final class Root {
        private final Method method;
        private final MethodInvocation invocation;

        private Root(Method method, MethodInvocation invocation) {
            this.method = method;
            this.invocation = invocation;
        }

        public Method getMethod() {
            return method;
        }

        public String getMethodName() {
            return method.getName();
        }

        public @Nullable Object[] getArgs() {
            return invocation.getArguments();
        }

        public @Nullable Object getTarget() {
            return invocation.getThis();
        }

        public Class<?> getTargetClass() {
            Object target = getTarget();
            return target == null ? method.getDeclaringClass() : AopProxyUtils.ultimateTargetClass(target);
        }
    }
}
