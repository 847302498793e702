package dev.ticketlock.standalone;

import static dev.ticketlock.standalone.OneNode.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockServerBusyException;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.client.Ticket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Starts, stops and refusals of real server processes. */
@Execution(ExecutionMode.CONCURRENT)
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Needs SIGTERM")
class ServeTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path data;

    @Test
    void afterSigtermHeldLocksAreStillHeldAndFreeKeysAreGrantedAtOnce() {
        try (OneNode node = new OneNode(data);
                LockClient client = node.client().build()) {
            Ticket held = client.acquire(request("held", 200));
            assertThat(node.process().output()).contains("First start").doesNotContain("WARN");
            assertThat(node.process().terminate()).isZero();

            node.start();
            client.awaitReady(PATIENCE);

            assertThat(node.process().http("/health/ready").status()).isEqualTo(200);
            Ticket free = client.acquire(request("free", 200).withMaxWait(Duration.ZERO));
            assertThat(free.token()).isGreaterThan(held.token());
            assertThatThrownBy(() -> client.acquire(request("held", 200).withMaxWait(Duration.ZERO)))
                    .isInstanceOf(LockTimeoutException.class);
            assertThat(Tool.run("locks", node.admin(), "he").out())
                    .containsPattern("held +" + held.token())
                    .doesNotContain("free");
            assertThat(held.release()).isEqualTo(ReleaseResult.RELEASED);
            assertThat(client.acquire(request("held", 200).withMaxWait(Duration.ZERO))
                            .token())
                    .isGreaterThan(free.token());
        }
    }

    @Test
    void afterACrashTheLogAndTheAdminPortSayHowLongIsLeftAndAcquiresAreBusy() {
        try (OneNode node = new OneNode(data, "--token-floor=5000000000000000000", "--max-waiters=77");
                LockClient client = node.client().build()) {
            assertThat(client.acquire(request("held", 200)).token()).isEqualTo(5_000_000_000_000_000_001L);
            assertThat(node.process().http("/metrics").body())
                    .contains("ticketlock_server_replies_total{outcome=\"granted\"} 1.0", "jvm_memory_used_bytes");
            node.process().kill();

            TicketLockProcess restarted = node.start();

            // A new process sends its request late, so it withdraws before the server's wait is over.
            try (TicketLockProcess run =
                    TicketLockProcess.start("run", "--addresses", node.address(), "--wait=2", "other", "true")) {
                assertThat(run.awaitExit()).as(run::output).isEqualTo(125);
            }
            client.awaitReady(PATIENCE);
            assertThatThrownBy(() -> client.acquire(request("other", 1).withMaxWait(Duration.ofSeconds(1))))
                    .isInstanceOf(LockServerBusyException.class);
            assertThat(restarted.output()).contains("Granting nothing for 200 s");
            assertThat(restarted.http("/health/live").status()).isEqualTo(200);
            assertThat(restarted.http("/health/ready").status()).isEqualTo(503);
            assertThat(restarted.http("/health/ready").body()).containsPattern("another (1\\d\\d|200) s");
            assertThat(restarted.http("/metrics").body()).contains("ticketlock_server_ready 0.0");
            assertThat(Tool.run("status", node.admin()).out())
                    .containsPattern("ready +false")
                    .containsPattern("waiters +0 +77");
            assertThat(Tool.run("status", node.admin(), "--json").out())
                    .contains("\"lastToken\": 5000000001000000000,");
        }
    }

    @Test
    void aSecondProcessAndThenADamagedStateFileAreRefused() throws IOException {
        try (OneNode first = new OneNode(data);
                LockClient client = first.client().build()) {
            assertRefused(serve("127.0.0.1:0"), "Another process is using the data directory " + data);
            client.acquire(request("undisturbed", 200));
            first.process().terminate();
        }
        Path state = data.resolve("state");
        byte[] bytes = Files.readAllBytes(state);

        Files.write(state, Arrays.copyOf(bytes, bytes.length - 9));
        assertRefused(serve("127.0.0.1:0"), state + " is damaged");

        bytes[12] ^= 1;
        Files.write(state, bytes);
        assertRefused(serve("127.0.0.1:0"), state + " is damaged");
        assertThat(state).hasBinaryContent(bytes);
    }

    @Test
    void aTakenPortIsRefused() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            String address = "127.0.0.1:" + taken.getLocalPort();

            assertRefused(serve(address), "Cannot listen on " + address + " for --listen");
        }
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void aReadOnlyDirectoryIsRefused() throws IOException {
        Files.createFile(data.resolve("ticketlock.lock"));
        Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("r-x------"));
        List<String> command = new ArrayList<>(serve("127.0.0.1:0"));
        if (Files.isWritable(data)) {
            // Root writes anywhere, so the server starts without that privilege.
            assumeTrue(Files.isExecutable(Path.of("/usr/bin/setpriv")));
            command.addAll(0, List.of("/usr/bin/setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"));
        }

        assertRefused(command, "Cannot write to the data directory " + data + ": Permission denied");
    }

    private List<String> serve(String address) {
        return TicketLockProcess.command(OneNode.serve(data, "--listen", address));
    }

    private static void assertRefused(List<String> command, String message) {
        try (TicketLockProcess process = new TicketLockProcess(Map.of(), command)) {
            assertThat(process.awaitExit()).as(process::output).isEqualTo(1);
            assertThat(process.output())
                    .startsWith("ticketlock: ")
                    .contains(message)
                    .hasLineCount(1);
        }
    }
}
