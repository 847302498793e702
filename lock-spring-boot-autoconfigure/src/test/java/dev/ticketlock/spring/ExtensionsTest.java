package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.spring.internal.LockListener;
import dev.ticketlock.spring.internal.LockScope;
import dev.ticketlock.spring.internal.LockTrace;
import dev.ticketlock.spring.internal.ScopeGuard;
import dev.ticketlock.spring.internal.WatchedTransaction;
import dev.ticketlock.spring.test.TestLocks;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionTimedOutException;

/** Guards may refuse a call or a commit; listeners may change nothing. */
class ExtensionsTest {
    @AutoClose
    private final TestLocks locks = TestLocks.start();

    @AutoClose
    private final NoteDatabase database = new NoteDatabase();

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final ApplicationContextRunner app = Apps.sharing(locks)
            .withUserConfiguration(Apps.Transactions.class)
            .withBean(PlatformTransactionManager.class, () -> new JdbcTransactionManager(database))
            .withBean(TransactionShapes.class);

    private ApplicationContextRunner failingAtBegin(RuntimeException failure) {
        return app.withBean(ScopeGuard.class, () -> new ScopeGuard() {
            @Override
            public void afterBegin(WatchedTransaction transaction, List<LockScope> scopes) {
                throw failure;
            }
        });
    }

    @Test
    void aGuardThatRefusesTheCallLeavesNothingHeld() {
        app.withBean(ScopeGuard.class, () -> new ScopeGuard() {
                    @Override
                    public void beforeBody(LockScope scope, List<WatchedTransaction> joined) {
                        throw new IllegalStateException("refused");
                    }
                })
                .run(context -> assertThatThrownBy(
                                () -> context.getBean(TransactionShapes.class).required("a", Apps::mustNotRun))
                        .hasMessage("refused"));
        assertThat(locks.isHeld("a")).isFalse();
    }

    @Test
    void aGuardsTransactionExceptionStillRollsBack() {
        RuntimeException timeout = new TransactionTimedOutException("too slow");
        failingAtBegin(timeout)
                .run(context -> assertThatThrownBy(
                                () -> context.getBean(TransactionShapes.class).required("a", () -> database.write("a")))
                        .hasCause(timeout));
        assertThat(database.hasCommitted("a")).isFalse();
        assertThat(database.connectionsInUse()).isZero();
        assertThat(locks.isHeld("a")).isFalse();
    }

    @Test
    void aGuardsFailureIsAddedToTheBodys() {
        RuntimeException ours = new LeaseExpiredException("fenced off");
        RuntimeException own = new IllegalArgumentException();
        failingAtBegin(ours)
                .run(context -> assertThatThrownBy(
                                () -> context.getBean(TransactionShapes.class).required("a", () -> {
                                    throw own;
                                }))
                        .isSameAs(own)
                        .hasSuppressedException(ours));
    }

    @Test
    void aListenerHearsEveryStepAndItsFailuresChangeNothing() {
        LockTrace failing = (LockTrace) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {LockTrace.class}, (proxy, method, arguments) -> {
                    events.add(method.getName());
                    throw new IllegalStateException("a broken listener");
                });
        app.withBean(LockListener.class, () -> (plan, keys) -> failing)
                .run(context -> context.getBean(TransactionShapes.class).required("a", () -> database.write("a")));
        assertThat(database.hasCommitted("a")).isTrue();
        assertThat(locks.isHeld("a")).isFalse();
        assertThat(events).containsExactly("acquired", "bodyEntered", "bodyLeft", "finished", "letGo");
    }
}
