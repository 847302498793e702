package com.example;

import static java.util.concurrent.CompletableFuture.runAsync;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.CounterApplication.Counters;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

class CounterTest {
    private static final boolean EMBEDDED = System.getProperty("ticketlock.addresses") == null;

    private static final ConfigurableApplicationContext APPLICATION = SpringApplication.run(
            CounterApplication.class,
            "--ticketlock.embedded.enabled=" + EMBEDDED,
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--management.endpoints.web.exposure.include=*",
            "--management.endpoint.health.probes.enabled=true",
            "--management.endpoint.health.show-details=always");

    private final Counters counters = APPLICATION.getBean(Counters.class);

    @AfterAll
    static void stop() {
        APPLICATION.close();
    }

    @Test
    void thisIsTheCombinationThatWasAskedFor() {
        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("expected.boot"));
        assertThat(Runtime.version().feature()).isEqualTo(Integer.getInteger("expected.java"));
        assertThat(ClassUtils.isPresent("dev.ticketlock.server.LockServer", null)).isEqualTo(EMBEDDED);
        assertThat(ClassUtils.isPresent("io.netty.channel.Channel", null)).isEqualTo(EMBEDDED);
        assertThat(ClassUtils.isPresent("org.springframework.boot.actuate.endpoint.EndpointId", null))
                .isEqualTo(Boolean.getBoolean("actuator"));
    }

    @Test
    void noUpdateIsLost() {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        Runnable increment = () -> counters.increment(1, () -> LockSupport.parkNanos(1_000_000));

        Stream.generate(() -> runAsync(increment, threads)).limit(100).toList().forEach(CompletableFuture::join);

        threads.shutdown();
        assertThat(counters.total(1)).isEqualTo(100);
    }

    @Test
    @EnabledIfSystemProperty(named = "actuator", matches = "true")
    void theActuatorShowsTheLock() {
        counters.increment(2, () -> assertThat(actuator("ticketlock")).contains("\"keys\":[\"counter:2\"]"));

        assertThat(actuator("health/ticketlock")).contains("\"UP\"", "\"server\":\"127.0.0.1:");
        assertThat(actuator("health/readiness")).doesNotContain("ticketlock");
        assertThat(actuator("prometheus"))
                .contains("ticketlock_connected 1")
                .containsPattern("ticketlock_acquisitions_total.name=\"counter\",outcome=\"acquired\". [1-9]")
                .containsPattern("ticketlock_hold_seconds_count.*name=\"counter\".* [1-9]");
    }

    private static String actuator(String endpoint) {
        String port = APPLICATION.getEnvironment().getProperty("local.server.port");
        URI uri = URI.create("http://127.0.0.1:" + port + "/actuator/" + endpoint);
        try (InputStream body = uri.toURL().openStream()) {
            return new String(body.readAllBytes());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
