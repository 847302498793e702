package dev.ticketlock.spring;

import static org.awaitility.Awaitility.await;

import dev.ticketlock.autoconfigure.LockClientAutoConfiguration;
import dev.ticketlock.autoconfigure.TicketLockAutoConfiguration;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.test.TestLocks;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** Small applications for tests. */
public final class Apps {
    private Apps() {}

    /** Turns on {@code @Transactional}. */
    @EnableTransactionManagement
    public static class Transactions {}

    /** The auto-configuration as an application gets it, with no server chosen. */
    public static ApplicationContextRunner configured() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        LockClientAutoConfiguration.class,
                        TicketLockAutoConfiguration.class,
                        AopAutoConfiguration.class));
    }

    /** An application that is connected to this server through a client of its own. */
    public static ApplicationContextRunner connectedTo(TestLocks locks) {
        return configured()
                .withPropertyValues(
                        "ticketlock.addresses=" + locks.client().status().server());
    }

    /** An application that shares the test's client, so that {@link TestLocks#endLease} reaches it. */
    public static ApplicationContextRunner sharing(TestLocks locks) {
        return configured().withBean(LockClient.class, locks::client, bean -> bean.setDestroyMethodName(""));
    }

    /** The exception that Boot's failure analyzer would print. */
    public static LockConfigurationException refusal(ApplicationContextRunner app) {
        AtomicReference<Throwable> failure = new AtomicReference<>();
        app.run(context -> failure.set(context.getStartupFailure()));
        for (Throwable cause = failure.get(); cause != null; cause = cause.getCause()) {
            if (cause instanceof LockConfigurationException refusal) {
                return refusal;
            }
        }
        throw new AssertionError("Startup was not refused with a remedy", failure.get());
    }

    /** Lets real time pass until the ticket's lease is over. */
    public static void outlive(Ticket ticket) {
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> ticket.remaining().isZero());
    }

    /** A body for calls that must not reach theirs. */
    public static void mustNotRun() {
        throw new AssertionError("The body ran");
    }
}
