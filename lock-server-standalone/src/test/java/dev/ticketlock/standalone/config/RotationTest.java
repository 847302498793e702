package dev.ticketlock.standalone.config;

import static dev.ticketlock.standalone.OneNode.request;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.LockAuthenticationException;
import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockClientBuilder;
import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.standalone.OneNode;
import dev.ticketlock.standalone.TicketLockProcess;
import dev.ticketlock.standalone.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Secrets and certificates change under a running server process. */
@Execution(ExecutionMode.CONCURRENT)
class RotationTest {
    private static final String OLD = "the-old-secret-0123456789";
    private static final String NEW = "the-new-secret-0123456789";
    private static final String COMMENT = "# a comment of more than sixteen bytes";

    @TempDir
    Path directory;

    @Test
    void authTokensFollowTheirFileAndAnEmptyFileOpensNothing() throws IOException {
        Path file = Files.writeString(directory.resolve("tokens"), "\uFEFF" + COMMENT + "\r\n " + OLD + " \r\n\r\n");
        try (OneNode node = new OneNode(directory.resolve("data"), "--auth-tokens-file=" + file);
                LockClient early = node.client().authToken(OLD).build()) {
            Ticket held = early.acquire(request("secret-key", 200));
            assertRefused(node.client().authToken(NEW));
            assertRefused(node.client().authToken(COMMENT));
            assertThat(Tool.run("locks", node.admin()).err()).contains("asks for its auth token");
            assertThat(Tool.run("status", node.admin()).out())
                    .containsPattern("held locks +1")
                    .doesNotContain("secret-key");

            Files.writeString(file, "");
            node.process().awaitOutput("Keeping what was loaded before.*holds no auth token");
            assertRefused(node.client());
            assertAccepted(node.client().authToken(OLD));

            Files.writeString(file, NEW + "\n");
            node.process().awaitOutput("Loaded the changed");
            assertAccepted(node.client().authToken(NEW));
            assertRefused(node.client().authToken(OLD));
            assertThat(Tool.run("locks", node.admin(), "--auth-token", OLD).err())
                    .contains("refused the auth token");
            assertThat(Tool.run(Map.of("TICKETLOCK_AUTH_TOKENS_FILE", file.toString()), "locks", node.admin())
                            .out())
                    .contains("secret-key");
            assertThat(held.release()).isEqualTo(ReleaseResult.RELEASED);
            assertThat(node.process().output()).doesNotContain(OLD, NEW);
        }
    }

    @Test
    void mutualTlsFollowsARenewalOnlyOnceCertificateAndKeyAgree() throws IOException {
        TestAuthority before = new TestAuthority(directory, "before");
        TestAuthority after = new TestAuthority(directory, "after");
        TestAuthority.Pair served = before.issue("server");
        TestAuthority.Pair renewed = after.issue("renewed");
        TestAuthority.Pair member = before.issue("member");
        try (OneNode node = new OneNode(
                directory.resolve("data"),
                "--tls-cert=" + served.certificate(),
                "--tls-key=" + served.key(),
                "--tls-client-ca=" + before.certificate())) {
            assertRefused(node.client().sslContext(new PemFiles(null, null, before.certificate())::context));
            assertRefused(client(node, after.issue("stranger"), before));

            Files.copy(renewed.certificate(), served.certificate(), REPLACE_EXISTING);
            node.process().awaitOutput("Keeping what was loaded before.*does not belong");
            assertAccepted(client(node, member, before));

            Files.copy(renewed.key(), served.key(), REPLACE_EXISTING);
            node.process().awaitOutput("Loaded the changed");
            assertRefused(client(node, member, before));
            try (TicketLockProcess run = TicketLockProcess.start(
                    "run",
                    "--addresses=" + node.address(),
                    "--wait=60",
                    "--tls-ca=" + after.certificate(),
                    "--tls-client-cert=" + member.certificate(),
                    "--tls-client-key=" + member.key(),
                    "key",
                    "true")) {
                assertThat(run.awaitExit()).as(run::output).isZero();
            }
        }
    }

    private static LockClientBuilder client(OneNode node, TestAuthority.Pair identity, TestAuthority trusted) {
        return node.client()
                .sslContext(new PemFiles(identity.certificate(), identity.key(), trusted.certificate())::context);
    }

    private static void assertAccepted(LockClientBuilder builder) {
        try (LockClient client = builder.build()) {
            client.awaitReady(Duration.ofSeconds(60));
        }
    }

    private static void assertRefused(LockClientBuilder builder) {
        assertThatThrownBy(() -> assertAccepted(builder)).isInstanceOf(LockAuthenticationException.class);
    }
}
