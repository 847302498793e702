package dev.ticketlock.autoconfigure;

import dev.ticketlock.spring.CurrentLock;
import dev.ticketlock.spring.DistributedLock;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

/** What {@link AheadOfTimeTest} processes and runs. */
@EnableAutoConfiguration
@Import(AheadOfTimeApplication.Shop.class)
public class AheadOfTimeApplication {
    public record Order(long id) {}

    public static class Shop {
        @DistributedLock(key = "'order:' + #order.id")
        public String pay(Order order) {
            return CurrentLock.ticket().key();
        }
    }

    public static void main(String[] arguments) {
        try (ConfigurableApplicationContext context = SpringApplication.run(AheadOfTimeApplication.class, arguments)) {
            System.out.println("Holding " + context.getBean(Shop.class).pay(new Order(42)));
        }
    }
}
