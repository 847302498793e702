package dev.ticketlock.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchIllegalArgumentException;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LockKeyTest {
    @ParameterizedTest
    @ValueSource(strings = {"a", "what?", "주문:42", "😀", "\0", "\u00a0", "\uFFFD"})
    void aValidKeySurvivesTheWire(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        LockKey read = LockKey.read(ByteBuffer.wrap(bytes), 0, bytes.length);
        assertThat(read)
                .isEqualTo(LockKey.of(text))
                .hasSameHashCodeAs(LockKey.of(text))
                .hasToString(text);
    }

    @Test
    void onlyAsciiWhiteSpaceIsForbiddenAmongTheSingleBytes() {
        for (char c = 0; c < 128; c++) {
            assertThat(isValid("a" + c)).as("%d", (int) c).isEqualTo(" \t\n\13\f\r".indexOf(c) < 0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"80", "c0af", "e282", "eda080", "f4908080", "ff"})
    void malformedUtf8IsNoKey(String hex) {
        byte[] bytes = HexFormat.of().parseHex(hex);
        assertThat(LockKey.read(ByteBuffer.wrap(bytes), 0, bytes.length)).isNull();
    }

    @Test
    void theLimitIs128Bytes() {
        assertThat(isValid("x".repeat(128))).isTrue();
        assertThat(isValid("x".repeat(129))).isFalse();
    }

    @Test
    void sortsByUnsignedBytes() {
        assertThat(List.of(LockKey.of("a"), LockKey.of("aa"), LockKey.of("é"))).isSorted();
    }

    private static boolean isValid(String text) {
        return catchIllegalArgumentException(() -> LockKey.of(text)) == null;
    }
}
