package dev.ticketlock.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PrintableTest {
    @Test
    void escapesWhatCouldForgeALogLineAndKeepsTheRest() {
        assertThat(Printable.of("주문 😀\n\033[2J\u202e")).isEqualTo("주문 😀\\u000a\\u001b[2J\\u202e");
    }

    @Test
    void cutsLongTextBetweenCharacters() {
        assertThat(Printable.of("😀".repeat(201))).isEqualTo("😀".repeat(200) + "...");
    }
}
