package dev.ticketlock.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.autoconfigure.LockConnectionDetails;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.sample.Http.Answer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.annotation.DirtiesContext;

/** It breaks the shared shop, so it runs last. */
@Order(Integer.MAX_VALUE)
@DirtiesContext
class LockOutageTest extends RunningShop {
    @Test
    void theShopStaysLiveAndReadySaysWhyItIsDownAndSellsNothing(
            @Autowired LockConnectionDetails embeddedServer, @Autowired LockClient client) throws Exception {
        shop.send("PUT", PRODUCT + "/stock", "{\"stock\": 5}").join();
        assertThat(shop.get("/actuator/health").text("/components/ticketlock/status"))
                .isEqualTo("UP");
        String address = embeddedServer.getAddresses().get(0);

        ((AutoCloseable) embeddedServer).close();

        await().atMost(Duration.ofSeconds(30)).ignoreExceptions().untilAsserted(() -> {
            Answer health = shop.get("/actuator/health/ticketlock");
            assertThat(health.status()).isEqualTo(503);
            assertThat(health.text("/details/server")).isEqualTo(address);
            assertThat(health.text("/details/reason")).contains("refused");
        });
        assertThat(shop.get("/actuator/health/liveness").status()).isEqualTo(200);
        assertThat(shop.get("/actuator/health/readiness").status()).isEqualTo(200);

        CompletableFuture<Answer> purchase = shop.post(PRODUCT + "/orders");
        await().atMost(Duration.ofSeconds(30))
                .until(() -> shop.get("/actuator/ticketlock").number("waitingCount") == 1);
        assertThat(shop.get("/actuator/ticketlock").text("/waiting/0/keys/0")).isEqualTo("stock:A-17");
        assertThat(shop.post("/actuator/ticketlock").join().status()).isEqualTo(405);

        // Ends the wait, which would otherwise take its whole 30 s.
        client.close();

        assertThat(purchase.join().status()).isEqualTo(503);
        assertThat(purchase.join().response().headers().firstValue("Retry-After"))
                .contains("1");
        assertThat(shop.get(PRODUCT).number("stock")).isEqualTo(5);
    }
}
