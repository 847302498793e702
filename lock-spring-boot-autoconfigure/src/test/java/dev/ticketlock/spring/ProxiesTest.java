package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.spring.test.TestLocks;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.annotation.AliasFor;

/** Wherever the annotation stands, under both kinds of proxy. */
class ProxiesTest {
    @AutoClose
    private final TestLocks locks = TestLocks.start();

    @Retention(RetentionPolicy.RUNTIME)
    @DistributedLock(name = "customer")
    @interface CustomerLock {
        @AliasFor(annotation = DistributedLock.class)
        String key();
    }

    interface Service<T> {
        @DistributedLock(name = "declared", key = "#declaredName")
        String onTheInterface(T declaredName);

        String onTheImplementation(T id);

        @DistributedLock("interface")
        String overridden();

        String composed(T id);

        @DistributedLock("default")
        default String byDefault() {
            return heldKey();
        }

        String unlocked();
    }

    static class LongService implements Service<Long> {
        @Override
        public String onTheInterface(Long renamed) {
            return heldKey();
        }

        @Override
        @DistributedLock(name = "implemented", key = "#number")
        public String onTheImplementation(Long number) {
            return heldKey();
        }

        @Override
        @DistributedLock("class")
        public String overridden() {
            return heldKey();
        }

        @Override
        @CustomerLock(key = "#id")
        public String composed(Long id) {
            return heldKey();
        }

        @Override
        public String unlocked() {
            return heldKey();
        }
    }

    @DistributedLock(name = "whole", key = "#root.methodName")
    interface Whole {
        String inherited();

        String special();
    }

    static class Base {
        public String inherited() {
            return heldKey();
        }
    }

    static class WholeService extends Base implements Whole {
        @Override
        @DistributedLock("own")
        public String special() {
            return heldKey();
        }

        @Override
        public String toString() {
            return heldKey();
        }
    }

    static String heldKey() {
        try {
            return CurrentLock.ticket().key();
        } catch (IllegalStateException e) {
            return "none";
        }
    }

    @ParameterizedTest
    @CsvSource({
        "spring.aop.proxy-target-class=true, false",
        "spring.aop.proxy-target-class=false, true",
        "spring.aop.auto=false, true"
    })
    @SuppressWarnings("unchecked")
    void locks(String property, boolean jdkProxy) {
        Apps.sharing(locks)
                .withPropertyValues(property)
                .withBean(LongService.class)
                .withBean(WholeService.class)
                .run(context -> {
                    Service<Long> service = context.getBean(Service.class);
                    assertThat(AopUtils.isJdkDynamicProxy(service)).isEqualTo(jdkProxy);
                    assertThat(service.onTheInterface(1L)).isEqualTo("declared:1");
                    assertThat(service.onTheImplementation(2L)).isEqualTo("implemented:2");
                    assertThat(service.overridden()).isEqualTo("class");
                    assertThat(service.composed(3L)).isEqualTo("customer:3");
                    assertThat(service.byDefault()).isEqualTo("default");
                    assertThat(service.unlocked()).isEqualTo("none");

                    Whole whole = context.getBean(Whole.class);
                    assertThat(whole.inherited()).isEqualTo("whole:inherited");
                    assertThat(whole.special()).isEqualTo("own");
                    assertThat(whole).hasToString("none");
                });
    }
}
