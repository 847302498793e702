package dev.ticketlock.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import org.junit.jupiter.api.Test;

class HandshakeTest {
    @Test
    void eachGreetingHasAFreshChallenge() {
        String greeting = Handshake.newGreeting(new SecureRandom());
        assertThat(greeting)
                .matches("TICKETLOCK/1 [\\w-]{22}")
                .matches(Handshake::isGreeting)
                .isNotEqualTo(Handshake.newGreeting(new SecureRandom()));
    }

    @Test
    void theAnswerIsTheHmacThatOpensslComputes() {
        String greeting = "TICKETLOCK/1 AAAAAAAAAAAAAAAAAAAAAA";
        assertThat(Handshake.answer(greeting, AuthToken.of(" 0123456789abcdef\n")))
                .isEqualTo("r9KDpzjmD2puzHGjRRKvfUgXfLy7eLo3KW3M4k3U0VY");
        assertThat(Handshake.answer(greeting, null)).isEmpty();
    }

    @Test
    void readsOnlyWholeLinesOfBoundedLength() throws MalformedFrameException {
        ByteBuffer in = ByteBuffer.wrap("\nline\nrest".getBytes(UTF_8));
        assertThat(Handshake.readLine(in)).isEmpty();
        assertThat(Handshake.readLine(in)).isEqualTo("line");
        assertThat(Handshake.readLine(in)).isNull();
        assertThatThrownBy(() -> Handshake.readLine(ByteBuffer.allocate(192)))
                .isInstanceOf(MalformedFrameException.class);
    }

    @Test
    void aTokenIsLongEnoughAndNeverPrinted() {
        assertThatIllegalArgumentException().isThrownBy(() -> AuthToken.of("0123456789abcde\n"));
        assertThat(AuthToken.of("0123456789abcdef").toString()).doesNotContain("0123");
    }
}
