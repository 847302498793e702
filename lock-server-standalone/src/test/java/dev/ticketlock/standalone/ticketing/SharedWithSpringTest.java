package dev.ticketlock.standalone.ticketing;

import static dev.ticketlock.standalone.ticketing.TicketingClient.acquire;
import static dev.ticketlock.standalone.ticketing.TicketingClient.frame;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.ServerFixture;
import dev.ticketlock.server.front.Wire;
import dev.ticketlock.spring.CurrentLock;
import dev.ticketlock.spring.DistributedLock;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** A Spring method and a client of the second wire, with keys spelled as the manual says. */
class SharedWithSpringTest extends ServerFixture {
    @EnableAutoConfiguration
    static class Application {}

    static class Shop {
        @DistributedLock(name = "stock", key = "#sku", maxWait = "60s")
        public void buy(String sku, CompletableFuture<Long> token, CompletableFuture<Void> finish) {
            token.complete(CurrentLock.ticket().token());
            finish.join();
        }
    }

    static Stream<Arguments> spellings() {
        return Stream.of(
                Arguments.of("A-17", "shop:stock:A-17"),
                Arguments.of(
                        "Blue Mug",
                        "shop:stock:Blue_Mug#8e7e6cc6d7c8a22093918da7a137a2a881668b25cfc15b50f60fe845c907c378"),
                Arguments.of(
                        "한".repeat(50),
                        "shop:stock:한한한한한한한한한한한한한한한한한#88d0bc4790e3542977c6dadeda529e6925e131838ce052eac11b6edd36659237"));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void theyExcludeEachOtherInArrivalOrderWithOneTokenSequence(String sku, String key) throws Exception {
        Wire wire = TicketingWire.single();
        start(builder -> builder.alsoListen(wire, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)));
        Shop shop = closeLater(SpringApplication.run(new Class<?>[] {Application.class, Shop.class}, new String[] {
                    "--ticketlock.addresses=127.0.0.1:" + server.port(), "--ticketlock.key-prefix=shop:"
                }))
                .getBean(Shop.class);
        TicketingClient other = closeLater(TicketingClient.open(new Socket(), server.port(wire)));
        CompletableFuture<Long> springToken = new CompletableFuture<>();
        CompletableFuture<Void> finish = new CompletableFuture<>();
        closeLater(() -> finish.complete(null));

        other.send((Object) acquire(1, 0, key));
        long first = other.expectGrant('A', 1);
        CompletableFuture<Void> purchase = CompletableFuture.runAsync(() -> shop.buy(sku, springToken, finish));
        eventually(() -> server.usage().table().waiters() == 1);
        other.send((Object) acquire(2, 60, key));
        other.expectNothing();
        assertThat(springToken).isNotDone();

        other.send((Object) frame('R', 3L, first, key));
        other.expect('R', 3L);
        assertThat(springToken.get()).isEqualTo(first + 1);
        other.expectNothing();
        finish.complete(null);
        assertThat(other.expectGrant('A', 2)).isEqualTo(first + 2);
        purchase.get();
    }
}
