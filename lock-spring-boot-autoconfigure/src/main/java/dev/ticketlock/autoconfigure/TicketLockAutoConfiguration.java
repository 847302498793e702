package dev.ticketlock.autoconfigure;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.spring.LockTemplate;
import dev.ticketlock.spring.internal.DefaultLockTemplate;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.LockListener;
import dev.ticketlock.spring.internal.RunningWork;
import dev.ticketlock.spring.internal.ScopeGuard;
import dev.ticketlock.spring.internal.advice.DistributedLockAdvisor;
import dev.ticketlock.spring.internal.advice.LockedBeanInspector;
import dev.ticketlock.spring.internal.advice.LockedMethods;
import dev.ticketlock.spring.internal.advice.ReturnHandler;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** The template and the annotation's advice. It has no switch: no setting makes an annotated method run unlocked. */
@AutoConfiguration(after = LockClientAutoConfiguration.class)
@EnableConfigurationProperties(TicketLockProperties.class)
@Import(TicketLockAutoConfiguration.ProxyCreatorRegistrar.class)
public final class TicketLockAutoConfiguration {
    @Bean
    RunningWork lockRunningWork() {
        return new RunningWork();
    }

    @Bean(LockedBeanInspector.ENGINE_BEAN)
    LockEngine lockEngine(
            LockClient client,
            TicketLockProperties properties,
            Environment environment,
            ObjectProvider<ScopeGuard> guards,
            ObjectProvider<LockListener> listeners,
            RunningWork runningWork) {
        return new LockEngine(
                client,
                CheckedDefaults.of(properties, environment),
                guards.orderedStream().toList(),
                listeners.orderedStream().toList(),
                runningWork);
    }

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    LockTemplate lockTemplate(LockEngine engine) {
        return new DefaultLockTemplate(engine);
    }

    @Bean
    LockedMethods lockedMethods(
            LockEngine engine, ObjectProvider<ReturnHandler> handlers, ConfigurableListableBeanFactory beanFactory) {
        return new LockedMethods(engine, handlers.orderedStream().toList(), beanFactory);
    }

    /** It is made before the post-processors, and so cannot have the properties bean. */
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static DistributedLockAdvisor distributedLockAdvisor(
            Environment environment, ObjectProvider<LockedMethods> lockedMethods) {
        int order = Binder.get(environment)
                .bind("ticketlock.advice-order", Integer.class)
                .orElseGet(() -> new TicketLockProperties().getAdviceOrder());
        return new DistributedLockAdvisor(order, lockedMethods::getObject);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static LockedBeanInspector lockedBeanInspector(ConfigurableListableBeanFactory beanFactory) {
        return new LockedBeanInspector(beanFactory);
    }

    /** Without this, {@code spring.aop.auto=false} or a test slice would leave the advisor unused. */
    static final class ProxyCreatorRegistrar implements ImportBeanDefinitionRegistrar {
        @Override
        public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
            AopConfigUtils.registerAutoProxyCreatorIfNecessary(registry);
        }
    }
}
