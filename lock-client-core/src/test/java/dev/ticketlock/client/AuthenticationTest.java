package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.protocol.Handshake;
import dev.ticketlock.testing.TestCertificates;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class AuthenticationTest extends ScriptedTest {
    private final TestCertificates authority = new TestCertificates();

    private void requireSecret() {
        String expected = Handshake.answer(Peer.GREETING, AuthToken.of(SECRET));
        server.onConnect(peer -> {
            if (peer.greet().equals(expected)) {
                peer.accept();
            } else {
                peer.sendText("Eauth_failed\n");
                peer.close();
            }
        });
    }

    /** The clock stands still, so a call that waited for its deadline would never end. */
    private void assertRefusedAtOnce(String explanation) {
        assertFails(client.acquireAsync(request("k")), LockAuthenticationException.class)
                .hasMessageContaining(explanation)
                .hasMessageNotContaining(SECRET);
        assertThatThrownBy(() -> client.acquire(request("k"))).isInstanceOf(LockAuthenticationException.class);
        assertThatThrownBy(() -> client.awaitReady(PATIENCE)).isInstanceOf(LockAuthenticationException.class);
    }

    @Test
    void aWrongTokenFailsCallsAtOnceUntilItIsRight() {
        requireSecret();
        AtomicReference<String> token = new AtomicReference<>(SECRET + "-wrong");
        builder.authToken(token::get);
        start();
        assertRefusedAtOnce("refused the auth token");
        token.set(SECRET + "\n");
        until(() -> client.status().connected());
        client.awaitReady(Duration.ZERO);
    }

    @Test
    void aMissingTokenIsNamed() {
        requireSecret();
        start();
        assertRefusedAtOnce("requires an auth token");
    }

    @Test
    void aSupplierThatFailsIsNamed() {
        builder.authToken(() -> "short");
        start();
        assertRefusedAtOnce("could not get its auth token");
    }

    @Test
    void oneNodesRefusalFailsNoCallWhileAnotherWaitsForALeader() {
        requireSecret();
        try (ScriptedServer electing = new ScriptedServer()) {
            electing.onConnect(peer -> peer.turnAway("M"));
            builder.addresses(server.address(), electing.address());
            start();
            CompletableFuture<Ticket> call = client.acquireAsync(request("k"));
            until(() -> electing.accepted.get() >= 3);
            assertPending(call);
        }
    }

    @Test
    void tlsChecksTheHostName() {
        server.useTls(authority.issue("another-host.invalid").context());
        builder.sslContext(authority::trustingContext);
        start();
        assertRefusedAtOnce("127.0.0.1");
    }

    @Test
    void theSslContextIsAskedForAtEachConnect() {
        server.useTls(authority.issue().context());
        AtomicReference<SSLContext> context = new AtomicReference<>(new TestCertificates().trustingContext());
        builder.sslContext(context::get);
        start();
        assertRefusedAtOnce("TLS with");
        context.set(authority.trustingContext());
        until(() -> client.status().connected());
        client.awaitReady(Duration.ZERO);
    }

    @Test
    void tlsToAPlainServerIsAnOutageThatSaysSo() {
        builder.sslContext(authority::trustingContext);
        start();
        until(() -> client.status().lastFailure() != null);
        assertThatThrownBy(() -> client.awaitReady(Duration.ZERO))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("both sides use TLS or neither");
    }
}
