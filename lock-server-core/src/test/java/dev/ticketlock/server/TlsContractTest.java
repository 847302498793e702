package dev.ticketlock.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.testing.TestCertificates;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The whole contract inside mutual TLS. */
class TlsContractTest extends ServerContract {
    private static final TestCertificates AUTHORITY = new TestCertificates();
    private static final SSLContext CLIENT = AUTHORITY.issue().context();
    private static final SSLContext SERVER_CONTEXT = AUTHORITY.issue().context();

    @AutoClose
    private static final LockServer SERVER = LockServer.builder()
            .port(0)
            .limits(LIMITS)
            .tls(() -> SERVER_CONTEXT, true)
            .start();

    @Override
    protected int port() {
        return SERVER.port();
    }

    @Override
    protected Socket newSocket() throws IOException {
        return CLIENT.getSocketFactory().createSocket();
    }

    @Test
    void aClientWithoutATrustedCertificateIsNeverGreeted() throws IOException {
        SSLContext stranger = new TestCertificates().issue().contextTrusting(AUTHORITY);
        for (SSLContext context : List.of(AUTHORITY.trustingContext(), stranger)) {
            try (RawClient client = new RawClient(context.getSocketFactory().createSocket(), port())) {
                assertThatThrownBy(client::readLine).isInstanceOf(IOException.class);
            }
        }
    }

    @Test
    void aPlainClientIsNeverGreeted() throws IOException {
        try (RawClient client = new RawClient(new Socket(), port())) {
            client.send("\n", Frame.acquire(0, 60, 1, "plain"));
            assertThat(new String(client.in.readAllBytes())).doesNotContain("TICKETLOCK");
        }
        assertThat(SERVER.heldLocks("plain", 1)).isEmpty();
    }
}
