package dev.ticketlock.spring.internal.reactive;

import org.springframework.beans.factory.config.BeanPostProcessor;

/** Puts the transactions of every R2dbcTransactionManager bean under guard. */
public final class R2dbcManagerPostProcessor implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        GuardedConnectionFactory.install(bean);
        return bean;
    }
}
