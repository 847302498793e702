package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.test.AutoConfigureTicketLock;
import dev.ticketlock.spring.test.TestLocks;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.TestPropertySource;

/** The support for applications' own tests, used as the manual shows. */
class TestSupportTest {
    static class Shop {
        @DistributedLock(name = "stock", key = "#sku", maxWait = "0s")
        long buy(String sku) {
            return CurrentLock.ticket().token();
        }
    }

    @SpringBootConfiguration
    @EnableAutoConfiguration
    @Import(Shop.class)
    static class Application {}

    @AutoConfigureTicketLock
    @TestPropertySource(
            properties = {
                "ticketlock.addresses=not an address",
                "ticketlock.ssl.bundle=absent",
                "ticketlock.keyPrefix=shop/"
            })
    abstract static class WithProductionProperties {
        @Autowired
        Shop shop;

        @Autowired
        TestLocks locks;

        @Test
        void locksOnAServerOfItsOwn() {
            try (Ticket other = locks.hold("stock:A-17")) {
                assertThat(other.key()).isEqualTo("shop/stock:A-17");
                assertThatThrownBy(() -> shop.buy("A-17")).isInstanceOf(LockTimeoutException.class);
            }
            assertThat(shop.buy("A-17")).isPositive();
        }
    }

    @Nested
    @SpringBootTest(classes = Application.class)
    class InAWholeApplication extends WithProductionProperties {}

    /** Every slice annotation turns auto-configuration off in this way. */
    @Nested
    @SpringBootTest(classes = Application.class)
    @OverrideAutoConfiguration(enabled = false)
    class InASlice extends WithProductionProperties {}

    @Test
    void aStandInForALockedBeanNeedsNoProxy() {
        try (TestLocks locks = TestLocks.start()) {
            // @MockitoBean registers its mock like this.
            Apps.sharing(locks)
                    .withInitializer(context -> context.getBeanFactory().registerSingleton("shop", new Shop()))
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }

    @Test
    void aPlainUnitTestGetsATemplateAndACurrentLock() {
        try (TestLocks locks = TestLocks.start()) {
            long earlier = locks.template().execute("stock:A-17", Ticket::token);
            try (TestLocks.Binding bound = locks.bind("stock:A-17")) {
                assertThat(new Shop().buy("A-17")).isGreaterThan(earlier);
            }
            assertThatIllegalStateException().isThrownBy(() -> new Shop().buy("A-17"));
            assertThatIllegalStateException().isThrownBy(() -> locks.endLease("stock:A-17"));
        }
    }
}
