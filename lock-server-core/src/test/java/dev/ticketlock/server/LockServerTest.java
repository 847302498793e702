package dev.ticketlock.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LockServerTest extends ServerFixture {
    private RawClient client;

    @BeforeEach
    void connect() throws IOException {
        start(builder -> builder);
        client = open();
    }

    @Test
    void listsHeldKeysWithTheirHolderAndQueue() throws IOException {
        long token = client.take(1, "stock:b", "stock:a");
        client.take(2, "other");
        client.queue(3, "stock:b");
        pass(1500);

        String address = "127.0.0.1:" + client.socket.getLocalPort();
        Duration left = Duration.ofMillis(58_500);
        assertThat(server.heldLocks("stock:", 10))
                .containsExactly(
                        new HeldLock("stock:a", token, left, address, 0),
                        new HeldLock("stock:b", token, left, address, 1));
        assertThat(server.heldLocks("", 2)).hasSize(2);
        assertThat(meters.get("ticketlock.server.keys").gauge().value()).isEqualTo(3);
        assertThat(meters.get("ticketlock.server.waiters").gauge().value()).isEqualTo(1);
    }

    @Test
    void endingALeaseServesTheNextWaiter() throws IOException {
        client.take(1, "key");
        client.queue(2, "key");
        assertThat(server.endLease("free")).isFalse();
        assertThat(server.endLease("key")).isTrue();
        client.expectGrant(2, "key");
    }

    @Test
    void aLaterServerOnTheSamePortStartsAboveItsTokens() throws IOException {
        long token = client.take(1, "key");
        int port = server.port();
        server.close();
        assertThat(client.isClosedByServer()).isTrue();
        assertThat(meters.getMeters()).isEmpty();

        start(builder -> builder.port(port));
        assertThat(open().take(1, "key")).isGreaterThan(token);
    }

    @Test
    void aTakenPortIsNamed() {
        assertThatThrownBy(() -> LockServer.builder().port(server.port()).start())
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageStartingWith("Cannot listen on 127.0.0.1:" + server.port() + ": ");
    }

    @Test
    void aLimitBelowOneIsNamed() {
        assertThatThrownBy(() -> new ServerLimits(1, 1, 1, 1, 0, 1))
                .hasMessage("The limit on waiters must be at least 1, not 0");
    }
}
