package dev.ticketlock.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.sample.Http.Answer;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class GracefulShutdownTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @Test
    void aPurchaseThatWaitsForItsLockWhenTheShopStopsIsStillMade() {
        try (ConfigurableApplicationContext context =
                SpringApplication.run(ShopApplication.class, "--spring.profiles.active=dev", "--server.port=0")) {
            Http shop = new Http(context.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
            Ticket rival = context.getBean(LockClient.class)
                    .acquire(LockRequest.of("stock:A-17", Duration.ZERO).withLease(Duration.ofMinutes(2)));
            CompletableFuture<Answer> purchase = shop.post(RunningShop.PRODUCT + "/orders");
            await().atMost(PATIENCE)
                    .until(() -> shop.get("/actuator/ticketlock").number("waitingCount") == 1);

            CompletableFuture<Void> stopped = CompletableFuture.runAsync(context::close);
            await().atMost(PATIENCE).until(() -> refusesNewRequests(shop));
            assertThat(purchase).isNotDone();
            assertThat(rival.release()).isEqualTo(ReleaseResult.RELEASED);

            assertThat(purchase.join().status()).isEqualTo(201);
            assertThat(stopped).succeedsWithin(PATIENCE);
        }
    }

    private static boolean refusesNewRequests(Http shop) throws IOException {
        try {
            new Socket("127.0.0.1", shop.port()).close();
            return false;
        } catch (SocketException refused) {
            return true;
        }
    }
}
