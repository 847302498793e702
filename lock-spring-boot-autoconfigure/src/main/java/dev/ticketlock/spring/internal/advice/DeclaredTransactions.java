package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.internal.TransactionWatcher;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Asks the application's transaction advice what it will do with a method. */
final class DeclaredTransactions {
    private final ConfigurableListableBeanFactory beanFactory;

    DeclaredTransactions(ConfigurableListableBeanFactory beanFactory) {
        this.beanFactory = beanFactory;
    }

    /** The transaction that a method declares, and its manager. */
    record Declared(
            @Nullable TransactionAttribute attribute,
            @Nullable TransactionManager manager) {}

    /** Throws {@link LockConfigurationException} if the transaction would begin before the lock is taken. */
    Declared of(Method method, Class<?> type) {
        for (Advisor advisor :
                beanFactory.getBeansOfType(Advisor.class, false, false).values()) {
            if (advisor instanceof PointcutAdvisor selective
                    && selective.getPointcut().getClassFilter().matches(type)
                    && selective.getPointcut().getMethodMatcher().matches(method, type)
                    && advisor.getAdvice() instanceof TransactionInterceptor advice) {
                TransactionAttributeSource source = advice.getTransactionAttributeSource();
                TransactionAttribute attribute = source == null ? null : source.getTransactionAttribute(method, type);
                if (attribute != null) {
                    requireInsideLock(advisor);
                    return new Declared(attribute, manager(advice, attribute, type));
                }
            }
        }
        return new Declared(null, null);
    }

    private void requireInsideLock(Advisor advisor) {
        int ours = beanFactory.getBean(DistributedLockAdvisor.class).getOrder();
        int theirs = advisor instanceof Ordered ordered ? ordered.getOrder() : Ordered.LOWEST_PRECEDENCE;
        if (theirs <= ours) {
            throw new LockConfigurationException(
                    "The transaction advice has order " + theirs + " and the lock's has " + ours
                            + ", so the transaction would begin before the lock is taken",
                    "Set ticketlock.advice-order below " + theirs
                            + ", or raise the order in @EnableTransactionManagement");
        }
    }

    private @Nullable TransactionManager manager(
            TransactionInterceptor advice, TransactionAttribute attribute, Class<?> type) {
        ManagerLookup lookup = new ManagerLookup();
        lookup.setBeanFactory(beanFactory);
        lookup.setTransactionManager(advice.getTransactionManager());
        try {
            TransactionManager manager = lookup.find(attribute, type);
            if (manager != null) {
                Object target = AopProxyUtils.getSingletonTarget(manager);
                manager = target instanceof TransactionManager proxied ? proxied : manager;
                requireListeners(manager);
                TransactionWatcher.attachTo(manager);
            }
            return manager;
        } catch (NoSuchBeanDefinitionException e) {
            throw new LockConfigurationException(
                    "Its transaction manager cannot be found: " + e.getMessage(),
                    "Name the manager in @Transactional, or make one @Primary",
                    e);
        }
    }

    private static void requireListeners(TransactionManager manager) {
        if (manager instanceof PlatformTransactionManager && !(manager instanceof ConfigurableTransactionManager)) {
            throw new LockConfigurationException(
                    "Its transaction manager, a " + manager.getClass().getName()
                            + ", takes no listeners, so the lease could not be checked before a commit",
                    "Use a manager that extends AbstractPlatformTransactionManager. If this one only delegates to"
                            + " such beans, call the method inside LockTemplate");
        }
    }

    /** Opens Spring's own rules for choosing a manager. */
    private static final class ManagerLookup extends TransactionInterceptor {
        private static final long serialVersionUID = 1;

        @Nullable
        TransactionManager find(TransactionAttribute attribute, Class<?> type) {
            return determineTransactionManager(attribute, type);
        }
    }
}
