package dev.ticketlock.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.sample.Http.Answer;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** It runs before the other classes, so that it sees the stock with which the shop starts. */
@Order(1)
class ShopTest extends RunningShop {
    @Test
    void threeHundredBuyersGetExactlyOneHundredItemsAndRestockingStartsAfresh() {
        assertRushSellsExactlyTheStock(shop);

        Answer restocked =
                shop.send("PUT", PRODUCT + "/stock", "{\"stock\": 7}").join();

        assertThat(restocked.number("stock")).isEqualTo(7);
        assertThat(restocked.number("orders")).isZero();
    }

    @Test
    void anUnknownProductIsNotFound() {
        assertThat(shop.get("/api/products/B-1").status()).isEqualTo(404);
        assertThat(shop.post("/api/products/B-1/orders").join().status()).isEqualTo(404);
        assertThat(shop.post("/api/products/" + "long%20".repeat(100) + "name/orders")
                        .join()
                        .status())
                .isEqualTo(404);
        assertThat(shop.send("PUT", "/api/products/B-1/stock", "{\"stock\": 1}")
                        .join()
                        .status())
                .isEqualTo(404);
    }

    @Test
    void badInputIsRefusedWithItsCause() {
        Answer control = shop.post("/api/products/A%0A17/orders").join();
        Answer negative =
                shop.send("PUT", PRODUCT + "/stock", "{\"stock\": -1}").join();

        assertThat(control.status()).isEqualTo(400);
        assertThat(control.text("/detail")).contains("control characters");
        assertThat(negative.status()).isEqualTo(400);
        assertThat(negative.text("/detail")).startsWith("stock ");
        assertThat(List.of("{}", "{\"stock\": 1.5}", "{\"stock\": \"many\"}"))
                .map(body -> shop.send("PUT", PRODUCT + "/stock", body).join().text("/detail"))
                .containsOnly("stock is missing or of the wrong type");
    }
}
