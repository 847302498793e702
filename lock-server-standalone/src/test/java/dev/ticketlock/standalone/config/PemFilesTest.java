package dev.ticketlock.standalone.config;

import static dev.ticketlock.standalone.OneNode.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.server.LockServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PemFilesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"RSA, false, RSA PRIVATE KEY", "EC, true, PRIVATE KEY", "Ed25519, true, PRIVATE KEY"})
    void commonKeysServeAlsoFromOneFileWithWindowsLineEnds(String algorithm, boolean pkcs8, String label)
            throws IOException {
        TestAuthority authority = new TestAuthority(directory, "ca");
        TestAuthority.Pair pair = authority.issue("server", algorithm, pkcs8);
        String text = "subject=server\n" + Files.readString(pair.certificate()) + Files.readString(pair.key());
        Path both = Files.writeString(directory.resolve("both.pem"), text.replace("\n", "\r\n"));
        assertThat(text).contains("BEGIN " + label);

        try (LockServer server = LockServer.builder()
                        .port(0)
                        .tls(new PemFiles(both, both, null)::context, false)
                        .start();
                LockClient client = LockClient.builder()
                        .addresses("127.0.0.1:" + server.port())
                        .sslContext(new PemFiles(null, null, authority.certificate())::context)
                        .build()) {
            assertThat(client.acquire(request("key", 30)).token()).isPositive();
        }
    }

    @Test
    void eachMistakeNamesItsFile() throws IOException {
        TestAuthority authority = new TestAuthority(directory, "ca");
        TestAuthority.Pair pair = authority.issue("server");
        Path otherKey = authority.issue("other").key();
        Path cut = Files.writeString(
                directory.resolve("cut"), Files.readString(pair.key()).substring(0, 60));

        assertRefused(pair.key(), pair.key(), pair.key() + " holds no PEM certificate");
        assertRefused(
                pair.certificate(), pair.certificate(), pair.certificate() + " holds no unencrypted PEM private key");
        assertRefused(pair.certificate(), otherKey, otherKey + " does not belong to the certificate for CN=server");
        assertRefused(pair.certificate(), cut, cut + " is cut short");
        assertRefused(pair.certificate(), directory, "Cannot read " + directory);
    }

    private static void assertRefused(Path certificate, Path key, String message) {
        assertThatThrownBy(() -> new PemFiles(certificate, key, null))
                .isInstanceOf(OperatorException.class)
                .hasMessageContaining(message);
    }
}
