package dev.ticketlock.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.protocol.AuthToken;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class HandshakeTest extends ServerFixture {
    private static final String OLD = "the-old-secret-of-the-shop";
    private static final String NEW = "the-new-secret-of-the-shop";

    @Test
    void eachConnectionGetsAFreshChallengeAndId() throws IOException {
        start(builder -> builder);
        String greeting = connectOnly().readLine();
        assertThat(greeting).matches("TICKETLOCK/1 [A-Za-z0-9_-]{22}");
        assertThat(connectOnly().readLine()).isNotEqualTo(greeting);
        assertThat(open().id()).isNotZero().isNotEqualTo(open().id());
    }

    @Test
    void aServerWithoutATokenAcceptsAnyAnswer() throws IOException {
        start(builder -> builder);
        assertThat(connectOnly().handshake(OLD).op()).isEqualTo('O');
    }

    @Test
    void aWrongMissingOrReplayedAnswerIsRefusedAndNothingIsProcessed() throws IOException {
        start(builder -> builder.authTokens(() -> List.of(AuthToken.of(OLD))));
        String overheard = RawClient.sign(connectOnly().readLine(), OLD);
        for (String answer : List.of("", overheard, "x".repeat(43))) {
            RawClient client = connectOnly();
            client.readLine();
            client.send(answer, "\n", Frame.acquire(0, 60, 1, "key"));
            client.expectErrorAndClose("auth_failed");
        }
        assertThat(server.usage().table().keys()).isZero();
        assertThat(rejections("auth_failed")).isEqualTo(3);
    }

    @Test
    void tokensRotateWithoutARestartOrADroppedConnection() throws IOException {
        var tokens = new AtomicReference<>(List.of(AuthToken.of(OLD), AuthToken.of(NEW + "\n")));
        start(builder -> builder.authTokens(tokens::get));
        RawClient early = connectOnly();
        assertThat(early.handshake(OLD).op()).isEqualTo('O');
        assertThat(connectOnly().handshake(NEW).op()).isEqualTo('O');

        tokens.set(List.of(AuthToken.of(NEW)));
        assertThat(connectOnly().handshake(OLD)).isEqualTo(Frame.error("auth_failed"));
        assertThat(connectOnly().handshake(NEW).op()).isEqualTo('O');
        early.take(1, "key");
    }

    @Test
    void anEndlessAnswerIsTooLong() throws IOException {
        start(builder -> builder);
        RawClient client = connectOnly();
        client.readLine();
        client.send("x".repeat(192));
        client.expectErrorAndClose("too_long");
    }

    @Test
    void aConnectionOverTheLimitIsToldAndItsPlaceFreesUp() throws IOException {
        start(builder -> builder.limits(new ServerLimits(2, 10, 10, 10, 10, 10)));
        RawClient first = open();
        connectOnly().readLine();
        connectOnly().expectErrorAndClose("too_many_connections");
        assertThat(rejections("too_many_connections")).isEqualTo(1);

        first.close();
        eventually(() -> server.usage().connections() == 1);
        open().take(1, "key");
    }
}
