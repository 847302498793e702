package dev.ticketlock.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BonusCampaignTest extends RunningShop {
    @BeforeEach
    void clearPoints() {
        jdbc.sql("update customer set points = 0").update();
    }

    @Test
    void callersShareACampaignAndCreditEachCustomerOnce() {
        long credited = Http.atOnce(4, caller -> shop.post("/api/campaigns/spring")).stream()
                .mapToLong(share -> share.number("credited"))
                .sum();

        assertThat(credited).isEqualTo(2000);
        assertThat(distinctPoints()).containsExactly(1);
    }

    @Test
    void aCampaignThatFailsInsideAChunkResumesFromItsCheckpoint() {
        jdbc.sql("alter table customer add constraint trap check (id <> 1250 or points = 0)")
                .update();
        int status = shop.post("/api/campaigns/summer").join().status();
        jdbc.sql("alter table customer drop constraint trap").update();

        assertThat(status).isEqualTo(500);
        assertThat(shop.post("/api/campaigns/summer").join().number("credited")).isEqualTo(800);
        assertThat(distinctPoints()).containsExactly(1);
    }

    @Test
    void aNameIsBounded() {
        assertThat(shop.post("/api/campaigns/" + "x".repeat(65)).join().text("/detail"))
                .contains("at most 64");
    }

    private List<Integer> distinctPoints() {
        return jdbc.sql("select distinct points from customer")
                .query(Integer.class)
                .list();
    }
}
