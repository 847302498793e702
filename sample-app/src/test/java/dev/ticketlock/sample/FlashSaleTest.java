package dev.ticketlock.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.sample.Http.Answer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FlashSaleTest extends RunningShop {
    private static final String SALE = "/api/flash-sale";

    @Test
    void withTheLockTheLateBuyersAreTurnedAway() {
        assertThat(start(true, 30).status()).isEqualTo(202);

        Answer end = awaitEnd();
        assertThat(end.text("/product/orders")).isEqualTo("10");
        assertThat(end.text("/sale/turnedAway")).isEqualTo("20");
    }

    /** The control: the same code without the annotation. */
    @Test
    void withoutTheLockTheShopOversells() {
        start(false, 30);

        assertThat(awaitEnd().json().at("/product/oversold").asInt()).isPositive();
    }

    @Test
    void aCrowdIsBounded() {
        assertThat(start(true, 1001).text("/detail")).contains("buyers", "1000");
    }

    private Answer start(boolean locked, int buyers) {
        String plan = "{\"locked\": %s, \"stock\": 10, \"buyers\": %d, \"paymentMillis\": 50}";
        return shop.send("POST", SALE, plan.formatted(locked, buyers)).join();
    }

    private Answer awaitEnd() {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> shop.get(SALE),
                        view -> !view.json().requiredAt("/sale/running").asBoolean());
    }
}
