package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class LockRequestTest {
    private static final LockRequest REQUEST = LockRequest.of("k", Duration.ZERO);

    @Test
    void waitsFiveSecondsForAThirtySecondLeaseByDefault() {
        assertThat(REQUEST.maxWait()).hasSeconds(5);
        assertThat(REQUEST.lease()).hasSeconds(30);
    }

    @ParameterizedTest
    @CsvSource({"PT0.000000001S,1", "PT1S,1", "PT1.001S,2", "PT249.5S,250"})
    void roundsUpToWholeSeconds(Duration given, int seconds) {
        assertThat(REQUEST.withMaxWait(given).maxWait()).hasSeconds(seconds);
        assertThat(REQUEST.withLease(given).lease()).hasSeconds(seconds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-PT0.000000001S", "PT255.000000001S", "PT4294967297S", "PT9223372036854775807.9S"})
    void neverClampsAWait(Duration wait) {
        assertThatThrownBy(() -> REQUEST.withMaxWait(wait))
                .isInstanceOf(UnsupportedDurationException.class)
                .hasMessageContainingAll("maxWait", "0 to 255 s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-PT1S", "PT0S", "PT250.001S"})
    void neverClampsALease(Duration lease) {
        assertThatThrownBy(() -> REQUEST.withLease(lease))
                .isInstanceOf(UnsupportedDurationException.class)
                .hasMessageContainingAll("lease", "1 to 250 s");
    }

    @ParameterizedTest
    @CsvSource({"-PT0.001S", "PT250.001S", ","})
    void needsABudgetInRange(Duration budget) {
        assertThatThrownBy(() -> LockRequest.of("k", budget)).isInstanceOf(UnsupportedDurationException.class);
    }

    @ParameterizedTest
    @CsvSource({"PT0S,1", "PT0.989S,1", "PT0.99S,2", "PT30S,31", "PT99S,101", "PT247.4S,250"})
    void theSmallestLeaseIsTheFirstThatPassesTheCheck(Duration budget, int seconds) {
        assertThat(LockRequest.smallestLeaseFor(budget)).hasSeconds(seconds);
        LockRequest request = LockRequest.of("k", budget);
        request.withLease(Duration.ofSeconds(seconds)).checkLeaseCoversBudget();
        if (seconds > 1) {
            assertThatThrownBy(request.withLease(Duration.ofSeconds(seconds - 1))::checkLeaseCoversBudget)
                    .isInstanceOf(InsufficientLeaseException.class)
                    .hasMessageContaining("at least " + seconds + " s");
        }
    }

    @Test
    void saysWhenNoLeaseIsLongEnough() {
        assertThatThrownBy(() -> LockRequest.smallestLeaseFor(Duration.ofSeconds(248)))
                .isInstanceOf(InsufficientLeaseException.class)
                .hasMessageContaining("Split the work");
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = {"a b", "a\r", "a\nb", "\ta", "a\uD800"})
    void rejectsABadKeyWithAPrintableMessage(String key) {
        assertThatThrownBy(() -> LockRequest.of(key, Duration.ZERO))
                .isInstanceOf(InvalidLockKeyException.class)
                .message()
                .matches("[ -~]+");
        assertThatThrownBy(() -> LockRequest.of(Arrays.asList("fine", key), Duration.ZERO))
                .isInstanceOf(InvalidLockKeyException.class);
    }

    @Test
    void countsKeysInBytes() {
        assertThat(LockRequest.of("가".repeat(42), Duration.ZERO).keys()).containsExactly("가".repeat(42));
        assertThatThrownBy(() -> LockRequest.of("가".repeat(43), Duration.ZERO))
                .isInstanceOf(InvalidLockKeyException.class)
                .hasMessageContaining("129 bytes");
    }

    @Test
    void sortsKeysByTheirBytesAndDropsRepeats() {
        // As Java strings, the last two sort the other way round.
        assertThat(LockRequest.of(List.of("😀", "b", "\uFFFD", "a", "b"), Duration.ZERO)
                        .keys())
                .containsExactly("a", "b", "\uFFFD", "😀");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 257})
    void takesOneTo256Keys(int count) {
        List<String> keys = IntStream.range(0, count).mapToObj(i -> "k" + i).toList();
        assertThatThrownBy(() -> LockRequest.of(keys, Duration.ZERO)).isInstanceOf(InvalidLockKeyException.class);
    }
}
