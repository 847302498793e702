package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.ticketlock.autoconfigure.PackagePrivateLock;
import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.test.TestLocks;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow.Publisher;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.target.EmptyTargetSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.Ordered;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** Annotations that cannot work stop the application, with the method and the remedy. */
class StartupChecksTest {
    @AutoClose
    private static final TestLocks LOCKS = TestLocks.start();

    private final ApplicationContextRunner app = Apps.sharing(LOCKS);

    @Retention(RetentionPolicy.RUNTIME)
    @DistributedLock("composed")
    @interface Composed {}

    static class Unparsable {
        @DistributedLock(key = "#id +")
        void work(int id) {}
    }

    static class Typo {
        @DistributedLock(key = "#skew")
        void work(String sku) {}
    }

    static class TypoInsideACall {
        @DistributedLock(key = "#id.concat(#sufix)")
        void work(String id, String suffix) {}
    }

    static class TypoInCondition {
        @DistributedLock(name = "a", condition = "#amont > 0")
        void work(int amount) {}
    }

    static class ConstantCondition {
        @DistributedLock(name = "a", condition = "'yes'")
        void work() {}
    }

    static class MissingHash {
        @DistributedLock(key = "id")
        void work(int id) {}
    }

    static class UnknownBean {
        @DistributedLock(key = "@nobody.key()")
        void work() {}
    }

    static class BlankConstant {
        @DistributedLock(key = "' '")
        void work() {}
    }

    static class EmptyConstant {
        @DistributedLock(key = "{}")
        void work() {}
    }

    static class SpelAsName {
        @DistributedLock("#id")
        void work(int id) {}
    }

    static class Nameless {
        @DistributedLock(maxWait = "1s")
        void work() {}
    }

    static class BareNumber {
        @DistributedLock(name = "a", maxWait = "500")
        void work() {}
    }

    static class NoDuration {
        @DistributedLock(name = "a", lease = "soon")
        void work() {}
    }

    static class NoPlaceholder {
        @DistributedLock(name = "a", lease = "${missing}")
        void work() {}
    }

    static class LongLease {
        @DistributedLock(name = "a", lease = "5m")
        void work() {}
    }

    static class LongWait {
        @DistributedLock(name = "a", maxWait = "1h")
        void work() {}
    }

    static class BudgetOverLease {
        @DistributedLock(name = "a", lease = "5s", minWorkBudget = "5s")
        void work() {}
    }

    static class HoldOverLease {
        @DistributedLock(name = "a", lease = "10s", holdAtLeast = "20s")
        void work() {}
    }

    static class Unfenceable {
        @DistributedLock(name = "a", fenced = true)
        void work() {}
    }

    static class PrivateMethod {
        @DistributedLock("a")
        private void work() {}
    }

    static class StaticMethod {
        @DistributedLock("a")
        static void work() {}
    }

    static class FinalMethod {
        @DistributedLock("a")
        public final void work() {}
    }

    static class SkipsAValue {
        @DistributedLock(name = "a", skipIfLocked = true)
        int work() {
            return 1;
        }
    }

    static class ReturnsFuture {
        @DistributedLock("a")
        Future<?> work() {
            return null;
        }
    }

    static class ReturnsPublisher {
        @DistributedLock("a")
        Publisher<?> work() {
            return null;
        }
    }

    static class ReturnsCallable {
        @DistributedLock("a")
        Callable<?> work() {
            return null;
        }
    }

    static class ReturnsStream {
        @DistributedLock("a")
        Stream<?> work() {
            return null;
        }
    }

    static class TwoLocks {
        @DistributedLock("a")
        @Composed
        void work() {}
    }

    static class InheritsAHiddenMethod extends PackagePrivateLock {}

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(InheritsAHiddenMethod.class, "package-private", "public or protected"),
                arguments(Unparsable.class, "does not parse", "single quotes"),
                arguments(Typo.class, "unknown variable #skew", "#sku"),
                arguments(TypoInsideACall.class, "#sufix", "#suffix"),
                arguments(TypoInCondition.class, "#amont", "#amount"),
                arguments(ConstantCondition.class, "neither true nor false", "Write a test"),
                arguments(MissingHash.class, "neither a #variable", "#id"),
                arguments(UnknownBean.class, "@nobody", "name"),
                arguments(BlankConstant.class, "blank", "Correct"),
                arguments(EmptyConstant.class, "empty", "Correct"),
                arguments(SpelAsName.class, "looks like SpEL", "key attribute"),
                arguments(Nameless.class, "neither a name nor a key", "Say what to lock"),
                arguments(BareNumber.class, "has no unit", "500ms"),
                arguments(NoDuration.class, "lease is \"soon\"", "500ms"),
                arguments(NoPlaceholder.class, "${missing}", "Set that property"),
                arguments(LongLease.class, "lease", "250"),
                arguments(LongWait.class, "maxWait", "255"),
                arguments(BudgetOverLease.class, "cannot cover", "Raise the lease"),
                arguments(HoldOverLease.class, "holdAtLeast", "Raise the lease"),
                arguments(Unfenceable.class, "no database", "DataSource"),
                arguments(PrivateMethod.class, "is private", "LockTemplate"),
                arguments(StaticMethod.class, "is static", "LockTemplate"),
                arguments(FinalMethod.class, "is final", "LockTemplate"),
                arguments(SkipsAValue.class, "skipIfLocked", "void or Optional"),
                arguments(ReturnsFuture.class, "Future", "CompletableFuture"),
                arguments(ReturnsPublisher.class, "Publisher", "Flux"),
                arguments(ReturnsCallable.class, "Callable", "finished value"),
                arguments(ReturnsStream.class, "Stream", "finished value"),
                arguments(TwoLocks.class, "2 lock annotations", "list of keys"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void refuses(Class<?> bean, String problem, String remedy) {
        LockConfigurationException refusal = Apps.refusal(app.withBean(bean));
        assertThat(refusal.problem()).contains(bean.getName() + ".work", problem);
        assertThat(refusal.getMessage()).contains(remedy);
    }

    @Test
    void checksLazyBeansAtStartupToo() {
        assertThat(Apps.refusal(app.withBean(Typo.class, Typo::new, bean -> bean.setLazyInit(true))))
                .hasMessageContaining("#skew");
    }

    @Test
    void checksABeanOfUnknownTypeWhenItIsMade() {
        app.withBean("hidden", Object.class, Typo::new, bean -> bean.setLazyInit(true))
                .run(context ->
                        assertThatThrownBy(() -> context.getBean("hidden")).hasStackTraceContaining("#skew"));
    }

    @Test
    void namesTheCompilerFlagWhenParameterNamesAreMissing(@TempDir Path directory) throws Exception {
        Path source = Files.writeString(
                directory.resolve("Unnamed.java"),
                "public class Unnamed { @dev.ticketlock.spring.DistributedLock(key = \"#id\") void work(int id) {} }");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
            assertThat(Apps.refusal(app.withClassLoader(loader).withBean(loader.loadClass("Unnamed"))))
                    .hasMessageContainingAll("Unnamed.work", "#id", "#p0", "-parameters");
        }
    }

    static class Transacted {
        @DistributedLock("a")
        @Transactional
        void work() {}
    }

    @EnableTransactionManagement(order = 0)
    static class TransactionsFirst {}

    @Test
    void refusesATransactionAdvisorOutsideOurs() {
        ApplicationContextRunner outside = app.withUserConfiguration(TransactionsFirst.class)
                .withBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(new DriverManagerDataSource()))
                .withBean(Transacted.class);
        assertThat(Apps.refusal(outside)).hasMessageContainingAll("Transacted.work", "ticketlock.advice-order below 0");
        outside.withPropertyValues("ticketlock.advice-order=-1")
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void refusesATransactionWithoutAManager() {
        assertThat(Apps.refusal(
                        app.withUserConfiguration(Apps.Transactions.class).withBean(Transacted.class)))
                .hasMessageContainingAll("Transacted.work", "transaction manager");
    }

    @Test
    void refusesAManagerWhoseCommitsItCannotCheck() {
        PlatformTransactionManager opaque =
                ProxyFactory.getProxy(PlatformTransactionManager.class, EmptyTargetSource.INSTANCE);
        assertThat(Apps.refusal(app.withUserConfiguration(Apps.Transactions.class)
                        .withBean(PlatformTransactionManager.class, () -> opaque)
                        .withBean(Transacted.class)))
                .hasMessageContainingAll("Transacted.work", "takes no listeners", "AbstractPlatformTransactionManager");
    }

    static class EarlyProcessor implements BeanPostProcessor, Ordered {
        EarlyProcessor(Transacted dependency) {}

        @Override
        public int getOrder() {
            return 0;
        }
    }

    @Test
    void refusesABeanThatWasMadeTooEarlyForAProxy() {
        assertThat(Apps.refusal(app.withBean(Transacted.class).withBean(EarlyProcessor.class)))
                .hasMessageContainingAll("Transacted.work", "has no proxy", "@Lazy");
    }
}
