package dev.ticketlock.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.sample.shop.Shop;
import dev.ticketlock.sample.shop.StockReport;
import dev.ticketlock.spring.test.AutoConfigureTicketLock;
import dev.ticketlock.spring.test.TestLocks;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.jdbc.test.autoconfigure.AutoConfigureTestDatabase;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.transaction.TestTransaction;

/** A slice, with no lock server in its properties. */
@DataJpaTest(showSql = false)
@AutoConfigureTestDatabase(replace = AutoConfigureTestDatabase.Replace.NONE)
@AutoConfigureTicketLock
@Import(Shop.class)
class ShopSliceTest {
    private static final String SKU = "A-17";
    private static final String KEY = "stock:" + SKU;

    @Autowired
    Shop shop;

    @Autowired
    TestLocks locks;

    @Test
    void aPurchaseKeepsItsLockUntilTheTestsTransactionEnds() {
        shop.buy(SKU, () -> {});
        assertThat(locks.isHeld(KEY)).isTrue();

        TestTransaction.end();
        assertThat(locks.isHeld(KEY)).isFalse();
    }

    @Test
    void aPurchaseThatLosesItsLeaseSellsNothing() {
        TestTransaction.end();
        StockReport before = shop.report(SKU);

        assertThatThrownBy(() -> shop.buy(SKU, () -> locks.endLease(KEY))).isInstanceOf(LeaseExpiredException.class);
        assertThat(shop.report(SKU)).isEqualTo(before);
    }
}
