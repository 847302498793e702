package dev.ticketlock.standalone.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.standalone.TicketLockProcess;
import dev.ticketlock.standalone.Tool;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.node.AdminAction;
import dev.ticketlock.standalone.node.Readiness;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class AdminServerTest implements AdminView {
    private static final String SECRET = "an-admin-secret-0123456789";
    private static final AuthToken TOKEN = AuthToken.of(SECRET);

    private final AtomicInteger actionsRun = new AtomicInteger();
    private volatile CompletableFuture<?> heartbeat = completedFuture(1);

    @AutoClose
    private final AdminServer server = new AdminServer(
            new InetSocketAddress("127.0.0.1", 0),
            this,
            () -> List.of(AuthToken.of("another-secret-0123456789"), TOKEN));

    @Test
    void anyOfTheTokensRunsAnActionWithItsParametersIntact() {
        AdminClient client = new AdminClient(new Address("127.0.0.1", server.port()), TOKEN);

        assertThat(client.call("echo", Map.of("text", "a=b&c;+ 한%"))).containsEntry("text", "a=b&c;+ 한%");
        assertThat(client.status()).containsEntry("lastToken", Long.MAX_VALUE);
        assertThatThrownBy(() -> client.call("fail", Map.of())).hasMessage("No such member");
        assertThatThrownBy(() -> client.call("member/add", Map.of())).hasMessageContaining("has no /v1/member/add");
    }

    @Test
    void aSignedRequestCountsOnceAndOnlyAsItWasSigned() throws IOException {
        String signed = "Authorization: " + Challenges.answer(challenge(), "/v1/echo?a=1", TOKEN);
        String other = "Authorization: " + Challenges.answer(challenge(), "/v1/echo?a=1", TOKEN);

        assertThat(send("POST /v1/echo?a=1", signed)).startsWith("HTTP/1.1 200");
        assertThat(send("POST /v1/echo?a=1", signed)).startsWith("HTTP/1.1 401");
        assertThat(send("POST /v1/echo?a=2", other)).startsWith("HTTP/1.1 401");
        assertThat(send("POST /v1/echo", "Authorization: Bearer " + SECRET)).startsWith("HTTP/1.1 401");
        assertThat(actionsRun).hasValue(1);
    }

    @Test
    void challengesExpireAndAreBoundedInNumber() {
        AtomicLong clock = new AtomicLong();
        Challenges challenges = new Challenges(clock::get);
        String late = Challenges.answer(challenges.issue(), "/", TOKEN);
        clock.addAndGet(Duration.ofSeconds(31).toNanos());
        assertThat(challenges.accept(late, "/", List.of(TOKEN))).isFalse();

        String pushedOut = Challenges.answer(challenges.issue(), "/", TOKEN);
        String kept = Challenges.answer(challenges.issue(), "/", TOKEN);
        for (int i = 1; i < 4096; i++) {
            challenges.issue();
        }
        assertThat(challenges.accept(pushedOut, "/", List.of(TOKEN))).isFalse();
        assertThat(challenges.accept(kept, "/", List.of(TOKEN))).isTrue();
    }

    @Test
    void aWebPageCannotRunAnAction() throws IOException {
        assertThat(send("GET /v1/echo")).startsWith("HTTP/1.1 405");
        assertThat(send("POST /v1/echo", "Origin: null")).startsWith("HTTP/1.1 403");
    }

    @Test
    void hugeAndMalformedRequestsAreAnsweredWithoutBeingKept() throws IOException {
        assertThat(send("GET /" + "a".repeat(5_000))).startsWith("HTTP/1.1 400");
        assertThat(send("GET /health/live", "Filler: " + "a".repeat(9_000))).startsWith("HTTP/1.1 400");
        assertThat(send("GET /%zz")).startsWith("HTTP/1.1 400");
        assertThat(send("POST /v1/echo", "Content-Length: 99999999999")).startsWith("HTTP/1.1 401");
    }

    @Test
    void idleConnectionsNeitherStayNorLockAProbeOut() throws IOException {
        List<Socket> idle = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            idle.add(connect());
        }
        idle.get(199).getOutputStream().write("GET /health/live HTTP/1.1\r\nUnfinished: ".getBytes(UTF_8));

        assertThat(send("GET /health/live")).startsWith("HTTP/1.1 200");
        for (Socket socket : idle) {
            try (socket) {
                assertThat(socket.getInputStream().read()).isEqualTo(-1);
            }
        }
    }

    @Test
    void livenessFailsWhenTheServingThreadIsStuck() throws IOException {
        heartbeat = new CompletableFuture<>();

        assertThat(send("GET /health/live")).startsWith("HTTP/1.1 503");
    }

    @Test
    void keysCannotWriteToTheTerminal() {
        Tool locks = Tool.run("locks", "--admin=127.0.0.1:" + server.port(), "--auth-token=" + SECRET);

        assertThat(locks.out().lines())
                .containsExactly("KEY", "\\u001b[2Jkey", "More keys are held. Give a prefix, or raise --limit.");
    }

    @Test
    void theWrongPortIsOneClearLine() {
        try (LockServer locks = LockServer.builder().port(0).start()) {
            assertThat(Tool.run("status", "--admin=127.0.0.1:" + locks.port()).err())
                    .contains("is not the admin port")
                    .hasLineCount(1);
        }
        Tool nobody = Tool.run("status", "--admin=127.0.0.1:" + TicketLockProcess.freePort());
        assertThat(nobody.err()).contains("No answer from the admin port").hasLineCount(1);
        assertThat(nobody.exitCode()).isEqualTo(1);
    }

    private String challenge() throws IOException {
        return send("POST /v1/echo").replaceFirst("(?is).*www-authenticate: ([^\r]+).*", "$1");
    }

    private String send(String request, String... headers) throws IOException {
        try (Socket socket = connect()) {
            String head = request + " HTTP/1.1\r\nHost: localhost\r\n" + String.join("\r\n", headers) + "\r\n\r\n";
            socket.getOutputStream().write(head.getBytes(UTF_8));
            byte[] answer = new byte[4096];
            return new String(answer, 0, socket.getInputStream().read(answer), UTF_8);
        }
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket("127.0.0.1", server.port());
        socket.setSoTimeout(60_000);
        return socket;
    }

    @Override
    public CompletableFuture<?> heartbeat() {
        return heartbeat;
    }

    @Override
    public Readiness readiness() {
        return Readiness.ready("");
    }

    @Override
    public CompletableFuture<String> metrics() {
        return completedFuture("");
    }

    @Override
    public CompletableFuture<Map<String, Object>> status() {
        return completedFuture(Map.of("lastToken", Long.MAX_VALUE));
    }

    @Override
    public Map<String, AdminAction> actions() {
        return Map.of(
                "echo",
                parameters -> {
                    actionsRun.incrementAndGet();
                    return completedFuture(Map.copyOf(parameters));
                },
                "fail",
                parameters -> CompletableFuture.failedFuture(new OperatorException("No such member")),
                "locks",
                parameters -> completedFuture(Map.of("locks", List.of(Map.of("key", "\u001b[2Jkey")), "more", true)));
    }
}
