package dev.ticketlock.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.testing.TestCertificates;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientSecurityTest extends RealServerTest {
    private static final String OLD_SECRET = "the-old-secret-0123456789";
    private static final String NEW_SECRET = "the-new-secret-0123456789";

    private final TestCertificates authority = new TestCertificates();
    private final AtomicReference<SSLContext> serverTls =
            new AtomicReference<>(authority.issue().context());
    private final AtomicReference<SSLContext> clientTls =
            new AtomicReference<>(authority.issue().context());

    private static void assertRefused(LockClient client) {
        assertThatThrownBy(() -> client.acquire(request("k"))).isInstanceOf(LockAuthenticationException.class);
    }

    private static void assertRecovers(LockClient client) {
        until(() -> client.status().connected());
        cycle(client, "k");
    }

    private void cutAndAwaitLoss(LockClient client) {
        long made = client.status().connectionsMade();
        proxy.cut();
        until(() -> !client.status().connected() || client.status().connectionsMade() > made);
    }

    @Test
    void largeRequestsAndBurstsOfRepliesPassThroughTlsInPieces() throws Exception {
        startServer(LockServer.builder().tls(serverTls::get, true));
        proxy.fragment(1000);
        LockClient client = connect(throughProxy().sslContext(clientTls::get));
        cycle(client, IntStream.range(0, 256).mapToObj("%0128d"::formatted).toArray(String[]::new));
        List<CompletableFuture<ReleaseResult>> results = IntStream.range(0, 3000)
                .mapToObj(
                        i -> client.acquireAsync(request("%0128d".formatted(i))).thenCompose(Ticket::releaseAsync))
                .toList();
        awaitAll(results);
        awaitKeysInUse(0);
        assertThat(client.status().unconfirmedReleases()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void mutualTlsRefusesAMissingOrForeignCertificateUntilItIsReplaced(boolean foreign) {
        startServer(LockServer.builder().tls(serverTls::get, true));
        SSLContext right = clientTls.getAndSet(
                foreign ? new TestCertificates().issue().contextTrusting(authority) : authority.trustingContext());
        LockClient client = build(direct().sslContext(clientTls::get));
        assertRefused(client);
        clientTls.set(right);
        assertRecovers(client);
    }

    @Test
    void bothEndsMoveToANewAuthorityWithoutARestart() {
        startServer(LockServer.builder().tls(serverTls::get, true));
        LockClient client = connect(throughProxy().sslContext(clientTls::get));
        TestCertificates renewed = new TestCertificates();
        serverTls.set(renewed.issue().context());
        cycle(client, "the-open-connection-goes-on");
        cutAndAwaitLoss(client);
        assertRefused(client);
        clientTls.set(renewed.issue().context());
        assertRecovers(client);
    }

    @Test
    void aTokenIsRotatedWithoutAFailedCall() {
        List<AuthToken> accepted = new CopyOnWriteArrayList<>(List.of(AuthToken.of(OLD_SECRET)));
        startServer(LockServer.builder().authTokens(() -> accepted));
        AtomicReference<String> secret = new AtomicReference<>(OLD_SECRET);
        LockClient client = connect(throughProxy().authToken(secret::get));
        accepted.add(AuthToken.of(NEW_SECRET));
        secret.set(NEW_SECRET);
        accepted.remove(0);
        cycle(client, "k");
        cutAndAwaitLoss(client);
        cycle(client, "k");
        assertRefused(build(direct().authToken(OLD_SECRET)));
    }
}
