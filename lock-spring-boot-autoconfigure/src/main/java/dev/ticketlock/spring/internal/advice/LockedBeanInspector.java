package dev.ticketlock.spring.internal.advice;

import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.internal.TransactionWatcher;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.PlatformTransactionManager;

/** Sees every bean being made: it watches the transaction managers, and stops startup for a lock that cannot work. */
public final class LockedBeanInspector implements BeanPostProcessor, SmartInitializingSingleton, PriorityOrdered {
    public static final String ENGINE_BEAN = "lockEngine";

    private final ConfigurableListableBeanFactory beanFactory;
    private final Map<String, Class<?>> lockedBeans = new ConcurrentHashMap<>();
    private volatile boolean started;

    public LockedBeanInspector(ConfigurableListableBeanFactory beanFactory) {
        this.beanFactory = beanFactory;
    }

    @Override
    public int getOrder() {
        return Ordered.LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        TransactionWatcher.attachTo(bean);
        boolean locked = !LockAnnotations.lockedMethods(bean.getClass()).isEmpty();
        if (locked && started) {
            check(bean.getClass());
        } else if (locked) {
            lockedBeans.put(name, bean.getClass());
        }
        // These can still run locked work while they are destroyed, so the client must outlive them.
        if ((locked || bean instanceof Executor) && beanFactory.containsBeanDefinition(name)) {
            beanFactory.registerDependentBean(ENGINE_BEAN, name);
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        started = true;
        // Lazy initialisation must not put off the check of the properties.
        methods();
        lockedBeans.forEach((name, type) -> {
            check(type);
            requireProxy(name, type);
        });
        lockedBeans.clear();
        for (String name : beanFactory.getBeanDefinitionNames()) {
            if (!beanFactory.containsSingleton(name)
                    && !beanFactory.getBeanDefinition(name).isAbstract()) {
                checkBeforeItIsMade(name);
            }
        }
        // These were not made here: they belong to a parent context, or were registered as instances.
        for (String name : BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                beanFactory, PlatformTransactionManager.class, false, false)) {
            if (beanFactory.containsSingleton(name) || !beanFactory.containsLocalBean(name)) {
                Object manager = beanFactory.getBean(name);
                Object target = AopProxyUtils.getSingletonTarget(manager);
                TransactionWatcher.attachTo(target != null ? target : manager);
            }
        }
    }

    private void checkBeforeItIsMade(String name) {
        Class<?> type = beanFactory.getType(name, false);
        // The class behind an interface may have other annotations and parameter names.
        if (type != null && !type.isInterface() && !Proxy.isProxyClass(type)) {
            check(type);
        }
    }

    private void check(Class<?> type) {
        LockAnnotations.lockedMethods(type).forEach(method -> methods().get(method, type));
    }

    private LockedMethods methods() {
        return beanFactory.getBean(DistributedLockAdvisor.class).methods();
    }

    private void requireProxy(String name, Class<?> type) {
        Object bean = beanFactory.getSingleton(name);
        if (bean != null && !(bean instanceof FactoryBean<?>) && !AopUtils.isAopProxy(bean)) {
            throw new LockConfigurationException(
                    "@DistributedLock on " + type.getName() + "."
                            + LockAnnotations.lockedMethods(type).get(0).getName() + " cannot work. The bean '" + name
                            + "' has no proxy, probably because a BeanPostProcessor needs it",
                    "Inject it there with @Lazy or an ObjectProvider, or use LockTemplate");
        }
    }
}
