package dev.ticketlock.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource({"' lock-1.internal ',lock-1.internal:5225", "10.0.0.1:80,10.0.0.1:80", "[::1],[::1]:5225", "h:0,h:0"})
    void readsAndPrints(String text, String printed) {
        assertThat(Address.parse(text, 5225)).hasToString(printed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "::1", "h:", "h:65536", "h:-1", "tcp://h:1", "a b", "h\n:1", "user:hunter2@h:1"})
    void rejectsAnythingElseWithoutEchoingAPassword(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Address.parse(text, 5225))
                .withMessageNotContainingAny("hunter2", "\n");
    }
}
