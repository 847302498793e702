package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LockClientBuilderTest extends ScriptedTest {
    @Test
    void readsAddressesAsPeopleTypeThem() {
        builder.addresses(" " + server.address() + " , " + server.address() + ",");
        connect();
        assertThat(client.status()).isEqualTo(new ClientStatus(true, server.address(), null, 1, 0, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "localhost:0", "localhost:70000", "redis://user:hunter2@localhost/"})
    void rejectsWhatIsNoAddress(String address) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.addresses(address).build())
                .withMessageNotContaining("hunter2");
    }

    @Test
    void rejectsAShortTokenWithoutPrintingIt() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.authToken("hunter2"))
                .withMessageNotContaining("hunter2");
    }
}
