package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.autoconfigure.LockConnectionDetails;
import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.test.TestLocks;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

@ExtendWith(OutputCaptureExtension.class)
class LifecycleTest {
    @AutoClose
    private final TestLocks locks = TestLocks.start();

    private final ApplicationContextRunner embedded =
            Apps.configured().withPropertyValues("ticketlock.embedded.enabled=true");

    static class Service implements DisposableBean {
        private final LockTemplate template;
        private final List<String> events;

        Service(@Lazy LockTemplate template, Events events) {
            this.template = template;
            this.events = events.all();
        }

        @DistributedLock("a")
        void work(Runnable body) {
            body.run();
        }

        @Override
        public void destroy() {
            template.run("b", ticket -> events.add("locked while being destroyed"));
        }
    }

    record Events(List<String> all) {}

    @Test
    void shutdownWaitsForRunningWorkAndSendsItsRelease() {
        Events events = new Events(new CopyOnWriteArrayList<>());
        Apps.connectedTo(locks)
                .withBean(Events.class, () -> events)
                .withBean(Service.class)
                .run(context -> {
                    CompletableFuture<Void> mayFinish = new CompletableFuture<>();
                    Service service = context.getBean(Service.class);
                    CompletableFuture<Void> work = CompletableFuture.runAsync(() -> service.work(() -> {
                        mayFinish.join();
                        events.all().add("finished");
                    }));
                    await().until(() -> locks.isHeld("a"));
                    Thread closer = new Thread(context::close);
                    closer.start();
                    await().until(() -> Arrays.toString(closer.getStackTrace()).contains("CountDownLatch.await"));
                    mayFinish.complete(null);
                    closer.join();
                    work.join();
                });
        assertThat(events.all()).containsExactly("finished", "locked while being destroyed");
        assertThat(locks.isHeld("a")).isFalse();
    }

    @Test
    void anExecutorThatDrainsAtShutdownCanStillLock() {
        List<Long> tokens = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> destroying = new CompletableFuture<>();
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor() {
            @Override
            public void destroy() {
                destroying.complete(null);
                super.destroy();
            }
        };
        executor.setWaitForTasksToCompleteOnShutdown(true);
        executor.setAwaitTerminationSeconds(30);
        embedded.withBean(ThreadPoolTaskExecutor.class, () -> executor).run(context -> {
            LockTemplate template = context.getBean(LockTemplate.class);
            executor.execute(() -> {
                destroying.join();
                tokens.add(template.execute("a", Ticket::token));
            });
        });
        assertThat(tokens).hasSize(1);
    }

    @Test
    void theEmbeddedServerEndsWithTheContextAndSurvivesAStop() throws IOException {
        AtomicInteger port = new AtomicInteger();
        embedded.run(context -> {
            String address =
                    context.getBean(LockConnectionDetails.class).getAddresses().get(0);
            port.set(Integer.parseInt(address.substring("127.0.0.1:".length())));
            context.stop();
            context.start();
            assertThat(context.getBean(LockTemplate.class).tryRun("a", ticket -> {}))
                    .isTrue();
        });
        try (ServerSocket again = new ServerSocket(port.get(), 1, InetAddress.getLoopbackAddress())) {
            assertThat(again.isBound()).isTrue();
        }
    }

    @EnableAutoConfiguration
    @Import({Apps.Transactions.class, NoteDatabase.class, TransactionShapes.class})
    static class WholeApplication {
        @Bean
        @Primary
        JdbcTransactionManager transactionManager(NoteDatabase database) {
            return new JdbcTransactionManager(database);
        }
    }

    private static ConfigurableApplicationContext run(String... properties) {
        return new SpringApplicationBuilder(WholeApplication.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(properties)
                .run();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWholeApplicationStartsWithoutWarningsAndGuardsItsCommits(boolean lazy, CapturedOutput output) {
        try (ConfigurableApplicationContext context =
                run("ticketlock.embedded.enabled=true", "spring.main.lazy-initialization=" + lazy)) {
            NoteDatabase database = context.getBean(NoteDatabase.class);
            assertThatThrownBy(() -> context.getBean(TransactionShapes.class).required("a", () -> {
                        database.write("a");
                        CurrentLock.ticket().release();
                    }))
                    .isInstanceOf(LeaseExpiredException.class);
            assertThat(database.hasCommitted("a")).isFalse();
        }
        assertThat(output).contains("Embedded lock server started").doesNotContain("not eligible");
    }

    @Test
    void aLazyApplicationWithoutAServerFailsAtStartupWithTheRemedy(CapturedOutput output) {
        assertThatThrownBy(() -> run("spring.main.lazy-initialization=true"))
                .hasRootCauseInstanceOf(LockConfigurationException.class);
        assertThat(output).contains("APPLICATION FAILED TO START", "TicketLock has no server", "on-profile: dev");
    }
}
