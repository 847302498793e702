package dev.ticketlock.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.client.LockAuthenticationException;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.spring.Apps;
import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.LockTemplate;
import dev.ticketlock.testing.FaultyProxy;
import dev.ticketlock.testing.TestCertificates;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Mutual TLS from Boot's bundles, against a server that requires a client certificate. */
class SslBundleTest {
    private final TestCertificates authority = new TestCertificates();
    private volatile SSLContext serverContext = authority.issue().context();

    @AutoClose
    private final LockServer server =
            LockServer.builder().port(0).tls(() -> serverContext, true).start();

    @AutoClose
    private final FaultyProxy proxy = new FaultyProxy(server.port());

    @TempDir
    Path directory;

    private final ApplicationContextRunner app = Apps.configured()
            .withConfiguration(AutoConfigurations.of(SslAutoConfiguration.class))
            .withPropertyValues("ticketlock.addresses=" + proxy.address(), "ticketlock.ssl.bundle=locks");

    private static boolean locks(ApplicationContext context) {
        return context.getBean(LockTemplate.class)
                .tryRun("a", LockOptions.defaults().withMaxWait(Duration.ofSeconds(20)), ticket -> {});
    }

    private void writePem(TestCertificates issuer) {
        TestCertificates.Identity client = issuer.issue();
        client.writeKeyPem(directory.resolve("key.pem"));
        client.writeCertificatePem(directory.resolve("certificate.pem"));
        issuer.writeAuthorityPem(directory.resolve("authority.pem"));
    }

    private String pem(String property, String file) {
        return "spring.ssl.bundle.pem.locks." + property + "="
                + directory.resolve(file).toUri();
    }

    @Test
    void followsARenewedPemBundleWithoutARestart() {
        writePem(authority);
        app.withPropertyValues(
                        pem("keystore.certificate", "certificate.pem"),
                        pem("keystore.private-key", "key.pem"),
                        pem("truststore.certificate", "authority.pem"),
                        "spring.ssl.bundle.pem.locks.reload-on-update=true",
                        "spring.ssl.bundle.watch.file.quiet-period=200ms")
                .run(context -> {
                    assertThat(locks(context)).isTrue();
                    TestCertificates successor = new TestCertificates();
                    serverContext = successor.issue().context();
                    proxy.cut();
                    assertThatThrownBy(() -> locks(context)).isInstanceOf(LockAuthenticationException.class);
                    writePem(successor);
                    await().atMost(Duration.ofSeconds(30))
                            .ignoreException(LockAuthenticationException.class)
                            .until(() -> locks(context));
                });
    }

    @ParameterizedTest
    @CsvSource({"enabled-protocols, TLSv1.2", "ciphers, TLS_CHACHA20_POLY1305_SHA256"})
    void appliesTheBundlesOptions(String option, String value) throws IOException {
        writePem(authority);
        ApplicationContextRunner withPem = app.withPropertyValues(
                pem("keystore.certificate", "certificate.pem"),
                pem("keystore.private-key", "key.pem"),
                pem("truststore.certificate", "authority.pem"));
        String property = "spring.ssl.bundle.pem.locks.options." + option + "=";

        try (ServerSocket port =
                serverContext.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port.setSoTimeout(20_000);
            withPem.withPropertyValues(property + value, "ticketlock.addresses=127.0.0.1:" + port.getLocalPort())
                    .run(context -> {
                        // On a busy machine the client may give up an attempt, and make another.
                        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
                            try (SSLSocket accepted = (SSLSocket) port.accept()) {
                                SSLSession agreed = accepted.getSession();
                                assertThat(List.of(agreed.getProtocol(), agreed.getCipherSuite()))
                                        .contains(value);
                            }
                        });
                    });
        }
        assertThat(Apps.refusal(withPem.withPropertyValues(property + "misspelt")))
                .hasMessageContainingAll("misspelt", "ticketlock.ssl.bundle");
    }

    @Test
    void aKeyStoreBundleNeedsItsClientCertificate() {
        String bundle = "spring.ssl.bundle.jks.locks.";
        ApplicationContextRunner trusting = app.withPropertyValues(
                bundle + "truststore.location="
                        + authority
                                .writeTrustStore(directory.resolve("trust.p12"))
                                .toUri(),
                bundle + "truststore.password=" + TestCertificates.PASSWORD);
        trusting.run(
                context -> assertThatThrownBy(() -> locks(context)).isInstanceOf(LockAuthenticationException.class));

        ApplicationContextRunner withKey = trusting.withPropertyValues(bundle + "keystore.location="
                + authority.issue().writeKeyStore(directory.resolve("key.p12")).toUri());
        withKey.withPropertyValues(bundle + "keystore.password=" + TestCertificates.PASSWORD)
                .run(context -> assertThat(locks(context)).isTrue());
        assertThat(Apps.refusal(withKey.withPropertyValues(bundle + "keystore.password=wrong")))
                .hasMessageContaining("ticketlock.ssl.bundle");
    }
}
