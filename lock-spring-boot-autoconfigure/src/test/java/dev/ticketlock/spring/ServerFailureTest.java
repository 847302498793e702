package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockIndeterminateException;
import dev.ticketlock.client.LockUnavailableException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.spring.internal.LockEngine;
import dev.ticketlock.spring.internal.LockScope;
import dev.ticketlock.testing.FaultyProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** What a locked call does when the server or the network lets it down. */
class ServerFailureTest {
    private static final LockOptions PATIENT = LockOptions.defaults().withMaxWait(Duration.ofSeconds(30));

    private final AtomicLong frozenServerClock = new AtomicLong();

    @AutoClose
    private final LockServer server = LockServer.builder()
            .port(0)
            .clock(() -> frozenServerClock.get() == 0 ? System.nanoTime() : frozenServerClock.get())
            .start();

    @AutoClose
    private final FaultyProxy proxy = new FaultyProxy(server.port());

    private final ApplicationContextRunner app =
            Apps.configured().withPropertyValues("ticketlock.addresses=" + proxy.address());

    /** Lets the server grant the next request, and cuts the connection before the client hears of it. */
    private CompletableFuture<Void> loseTheNextGrant(ApplicationContext context) {
        context.getBean(LockClient.class).awaitReady(Duration.ofSeconds(20));
        proxy.holdReplies(true);
        return CompletableFuture.runAsync(() -> {
            await().pollInterval(Duration.ofMillis(5))
                    .until(() -> !server.heldLocks("", 1).isEmpty());
            proxy.cut();
            proxy.holdReplies(false);
        });
    }

    @Test
    void asksAgainAfterAnIndeterminateAcquireAndRunsTheBodyOnce() {
        app.run(context -> {
            CompletableFuture<Void> loss = loseTheNextGrant(context);
            List<Long> tokens = new ArrayList<>();
            context.getBean(LockTemplate.class).run("a", PATIENT, ticket -> {
                tokens.add(ticket.token());
                assertThat(server.heldLocks("a", 1).get(0).token()).isEqualTo(ticket.token());
            });
            loss.join();
            assertThat(tokens).hasSize(1);
        });
    }

    @Test
    void aCallerThatDoesNotBlockAsksAgainToo() {
        app.run(context -> {
            CompletableFuture<Void> loss = loseTheNextGrant(context);
            LockEngine engine = context.getBean(LockEngine.class);
            LockScope scope = engine.openAsync(engine.plan("test", PATIENT, false, null, null), List.of("a"), List.of())
                    .join()
                    .orElseThrow();
            loss.join();
            assertThat(server.heldLocks("a", 1).get(0).token())
                    .isEqualTo(scope.ticket().token());
            scope.close(null).join();
        });
    }

    @Test
    void doesNotAskAgainOrSkipWithoutAWholeSecondLeft() {
        app.run(context -> {
            CompletableFuture<Void> loss = loseTheNextGrant(context);
            assertThatThrownBy(() -> context.getBean(LockTemplate.class).tryRun("a", ticket -> Apps.mustNotRun()))
                    .isInstanceOf(LockIndeterminateException.class);
            loss.join();
        });
    }

    @Test
    void asksAgainAfterAGrantThatCameTooLate() {
        LockOptions tight = PATIENT.withLease(Duration.ofSeconds(10)).withMinWorkBudget(Duration.ofMillis(9600));
        app.run(context -> {
            context.getBean(LockClient.class).awaitReady(Duration.ofSeconds(20));
            proxy.holdReplies(true);
            CompletableFuture<Long> lateToken = CompletableFuture.supplyAsync(() -> {
                await().until(() -> server.heldLocks("a", 1).stream()
                        .anyMatch(lock -> lock.remaining().toMillis() < 9600));
                long token = server.heldLocks("a", 1).get(0).token();
                proxy.holdReplies(false);
                return token;
            });
            assertThat(context.getBean(LockTemplate.class).execute("a", tight, Ticket::token))
                    .isGreaterThan(lateToken.join());
        });
    }

    @Test
    void anUnreachableServerFailsCallsAndNotStartup() {
        proxy.refuse(true);
        LockOptions brief = LockOptions.defaults().withMaxWait(Duration.ofSeconds(1));
        app.run(context -> assertThatThrownBy(
                        () -> context.getBean(LockTemplate.class).tryRun("a", brief, ticket -> Apps.mustNotRun()))
                .isInstanceOf(LockUnavailableException.class));
    }

    @Test
    void returnsTheResultWithoutWaitingForTheRelease() {
        app.run(context -> {
            String result = context.getBean(LockTemplate.class).execute("a", ticket -> {
                proxy.holdRequests(true);
                return "paid";
            });
            assertThat(result).isEqualTo("paid");
            assertThat(server.heldLocks("a", 1)).hasSize(1);
            assertThat(context.getBean(LockClient.class).status().unconfirmedReleases())
                    .isZero();
            proxy.holdRequests(false);
            await().until(() -> server.heldLocks("a", 1).isEmpty());
        });
    }

    @Test
    void isNoOverrunIfTheServerConfirmsThatTheKeyWasStillHeld() {
        LockOptions brief =
                LockOptions.defaults().withLease(Duration.ofSeconds(1)).withMinWorkBudget(Duration.ZERO);
        frozenServerClock.set(System.nanoTime());
        app.run(context -> {
            String result = context.getBean(LockTemplate.class).execute("a", brief, ticket -> {
                Apps.outlive(ticket);
                return "in time";
            });
            assertThat(result).isEqualTo("in time");
            assertThat(server.heldLocks("a", 1)).isEmpty();
        });
    }
}
