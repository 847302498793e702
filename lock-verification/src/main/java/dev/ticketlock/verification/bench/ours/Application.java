package dev.ticketlock.verification.bench.ours;

import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** A Spring Boot application with the starter, JDBC and an H2 database in memory, which all its instances share. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(LockedService.class)
public class Application {
    public static SpringApplicationBuilder builder() {
        return new SpringApplicationBuilder(Application.class)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(Map.of(
                        "spring.datasource.url",
                        "jdbc:h2:mem:bench",
                        "ticketlock.max-wait",
                        Clients.MAX_WAIT.toString()));
    }
}
