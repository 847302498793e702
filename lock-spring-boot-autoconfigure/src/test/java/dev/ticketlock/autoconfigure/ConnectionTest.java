package dev.ticketlock.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.LockAuthenticationException;
import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.spring.Apps;
import dev.ticketlock.spring.LockTemplate;
import dev.ticketlock.testing.FaultyProxy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Which server the application talks to, and the properties that stop it from starting. */
class ConnectionTest {
    private static final String SECRET = "0123456789abcdef-one";

    private volatile String serverSecret = SECRET;

    @AutoClose
    private final LockServer server = LockServer.builder()
            .port(0)
            .authTokens(() -> List.of(AuthToken.of(serverSecret)))
            .start();

    private final String address = "127.0.0.1:" + server.port();

    private void assertLocksOnTheServer(ApplicationContext context) {
        context.getBean(LockTemplate.class)
                .run("a", ticket -> assertThat(server.heldLocks("a", 1)).hasSize(1));
    }

    @Test
    void takesAnAddressAndATokenAsPeopleTypeThem() {
        Apps.configured()
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource(
                                "test-systemEnvironment",
                                Map.of(
                                        "TICKETLOCK_ADDRESSES",
                                        " " + address + " , ",
                                        "TICKETLOCK_AUTH_TOKEN",
                                        SECRET + "\n"))))
                .run(this::assertLocksOnTheServer);
    }

    @Test
    void aWrongTokenSaysSo() {
        Apps.configured()
                .withPropertyValues("ticketlock.addresses=" + address, "ticketlock.auth-token=0123456789abcdef-wrong")
                .run(context -> assertThatThrownBy(() -> assertLocksOnTheServer(context))
                        .isInstanceOf(LockAuthenticationException.class)
                        .hasMessageNotContaining("0123456789abcdef"));
    }

    @Test
    void connectionDetailsOverrideBothPropertiesAndMayRotateTheToken() {
        try (FaultyProxy proxy = new FaultyProxy(server.port())) {
            LockConnectionDetails details = new LockConnectionDetails() {
                @Override
                public List<String> getAddresses() {
                    return List.of(proxy.address());
                }

                @Override
                public String getAuthToken() {
                    return serverSecret;
                }
            };
            Apps.configured()
                    .withPropertyValues("ticketlock.addresses=not an address", "ticketlock.embedded.enabled=true")
                    .withBean(LockConnectionDetails.class, () -> details)
                    .run(context -> {
                        assertLocksOnTheServer(context);
                        serverSecret = "0123456789abcdef-two";
                        proxy.cut();
                        assertLocksOnTheServer(context);
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "TRUE", "on"})
    void blankAddressesMakeWayForTheEmbeddedServer(String enabled) {
        Apps.configured()
                .withPropertyValues("ticketlock.addresses= ", "ticketlock.embedded.enabled=" + enabled)
                .run(context -> assertThat(context.getBean(LockTemplate.class).tryRun("a", ticket -> {}))
                        .isTrue());
    }

    @Test
    void needsExactlyOneServer() {
        assertThat(Apps.refusal(Apps.configured())).hasMessageContainingAll("neither", "on-profile: dev");
        assertThat(Apps.refusal(Apps.configured()
                        .withPropertyValues("ticketlock.addresses=" + address, "ticketlock.embedded.enabled=true")))
                .hasMessageContainingAll("Both", "addresses: \"\"");
    }

    @Test
    void anExcludedServerMattersOnlyIfItIsEnabled() {
        ApplicationContextRunner without =
                Apps.configured().withClassLoader(new FilteredClassLoader("dev.ticketlock.server"));
        without.withPropertyValues("ticketlock.addresses=" + address, "ticketlock.auth-token=" + SECRET)
                .run(this::assertLocksOnTheServer);
        assertThat(Apps.refusal(without.withPropertyValues("ticketlock.embedded.enabled=true")))
                .hasMessageContaining("lock-server-core");
    }

    @Test
    void aTakenEmbeddedPortIsNamed() {
        assertThat(Apps.refusal(Apps.configured()
                        .withPropertyValues(
                                "ticketlock.embedded.enabled=true", "ticketlock.embedded.port=" + server.port())))
                .hasMessageContainingAll("" + server.port(), "ticketlock.embedded.port");
    }

    @ParameterizedTest
    @CsvSource({
        "addresses, redis://user:hunter2@host, host:port",
        "auth-token, hunter2, 16 bytes",
        "ssl.bundle, absent, spring.ssl.bundle",
        "key-prefix, a\tb, control character",
        "lease, 30, no unit",
        "lease, 251s, 250",
        "max-wait, -1s, 255",
        "min-work-budget, 249s, No lease",
        "commit-margin, 1h, 250",
        "fence.enabled, true, DataSource"
    })
    void aBadPropertyIsNamed(String name, String value, String advice) {
        assertThat(Apps.refusal(Apps.configured()
                        .withPropertyValues("ticketlock.addresses=" + address)
                        .withPropertyValues("ticketlock." + name + "=" + value)))
                .hasMessageContainingAll("ticketlock." + name, advice)
                .hasMessageNotContaining("hunter2");
    }
}
