package dev.ticketlock.standalone.raft;

import static dev.ticketlock.standalone.raft.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.protocol.Address;
import dev.ticketlock.server.RawSocket;
import dev.ticketlock.standalone.TicketLockProcess;
import dev.ticketlock.standalone.admin.AdminClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.apache.ratis.util.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands as an operator runs them, in real processes. */
@Tag("ci")
class DevClusterTest {
    private static final String TOKEN = "a-secret-of-this-test";
    private static final Map<String, String> WITH_TOKEN = Map.of("TICKETLOCK_AUTH_TOKENS", TOKEN);
    private static final int PEER_OFFSET = 3;
    private static final int ADMIN_OFFSET = 6;
    private static final int TICKETING_OFFSET = 9;

    private final int port = freePorts(12);
    private final List<TicketLockProcess> started = new ArrayList<>();

    @TempDir
    private Path directory;

    @AfterEach
    void stop() {
        started.forEach(TicketLockProcess::close);
    }

    private static int freePorts(int count) {
        return await().until(
                        TicketLockProcess::freePort,
                        first -> IntStream.range(first, first + count).allMatch(DevClusterTest::isFree));
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    private TicketLockProcess run(List<String> command) {
        started.add(new TicketLockProcess(WITH_TOKEN, command));
        return started.get(started.size() - 1);
    }

    private TicketLockProcess startDevCluster() {
        return run(TicketLockProcess.command(
                "dev-cluster",
                "--port=" + port,
                "--peer-port=" + (port + PEER_OFFSET),
                "--admin-port=" + (port + ADMIN_OFFSET),
                "--ticketing-port=" + (port + TICKETING_OFFSET),
                "--data-dir=" + directory.resolve("it's here")));
    }

    private String command(int slot, String... words) {
        List<String> command = new ArrayList<>(TicketLockProcess.command(words));
        command.add("--admin=127.0.0.1:" + (port + ADMIN_OFFSET + slot));
        TicketLockProcess process = run(command);
        assertThat(process.awaitExit()).as(process::output).isZero();
        return process.output().strip();
    }

    private static ProcessHandle member(TicketLockProcess dev, String name) {
        return ProcessHandle.of(
                        Long.parseLong(dev.awaitOutput(name + " pid (\\d+)").group(1)))
                .orElseThrow();
    }

    /** Runs the line that {@code dev-cluster} printed, in a shell. */
    private TicketLockProcess restart(TicketLockProcess dev, String name, String firstStartOrJoin) {
        Matcher printed = dev.awaitOutput(name + " pid .*\\R +restart: TICKETLOCK_AUTH_TOKENS=\\.\\.\\. (.*)");
        return run(List.of("sh", "-c", "exec " + printed.group(1).replace("--first-start", firstStartOrJoin)));
    }

    @Test
    void aLockSurvivesAKillAHandOverAndTheReplacementOfAWipedMember() throws Exception {
        TicketLockProcess dev = startDevCluster();
        String identity = dev.awaitOutput("identity ([0-9a-f]{64})").group(1);
        assertThat(dev.output()).doesNotContain(TOKEN);
        assertThat(command(2, "status")).contains(identity, "n1", "n2", "n3");
        try (RawSocket secondWire = new RawSocket(new Socket(), port + TICKETING_OFFSET + 2)) {
            assertThat(secondWire.in.readNBytes(12)).endsWith(1, 2);
        }
        List<String> addresses = IntStream.range(port, port + 3)
                .mapToObj(each -> "127.0.0.1:" + each)
                .toList();
        try (LockClient client =
                LockClient.builder().addresses(addresses).authToken(TOKEN).build()) {
            LockRequest request = LockRequest.of("held", Duration.ofSeconds(1))
                    .withLease(Duration.ofSeconds(240))
                    .withMaxWait(Duration.ofSeconds(30));
            Ticket ticket = client.acquire(request);

            assertThat(command(2, "leader", "transfer", "n1")).isEqualTo("n1 is the leader");
            member(dev, "n1").destroyForcibly();
            await().until(() -> isFree(port + PEER_OFFSET));
            FileUtils.deleteFully(directory.resolve("it's here/n1"));
            TicketLockProcess wiped = restart(dev, "n1", "--first-start");
            assertThat(wiped.awaitExit()).isOne();
            assertThat(wiped.output()).contains("member remove n1").doesNotContain("\tat ");

            assertThat(command(1, "member", "remove", "n1")).contains("has 2 members");
            TicketLockProcess replacement = restart(dev, "n1", "--join");
            assertThat(command(1, "member", "add", "n1=127.0.0.1:" + (port + PEER_OFFSET)))
                    .contains("has 3 members");
            command(1, "leader", "transfer", "n1");
            assertThat(replacement.terminate()).isZero();
            assertThat(replacement.output()).containsPattern("n[23] is the leader");

            AdminClient admin = new AdminClient(new Address("127.0.0.1", port + ADMIN_OFFSET + 1), null);
            assertThat(admin.status()).containsEntry("heldLocks", 1L).containsEntry("lastToken", ticket.token());
            ticket.close();
            try (Ticket next = client.acquire(request)) {
                assertThat(next.token()).isGreaterThan(ticket.token());
            }
        }
        assertThat(command(1, "member", "digest", "--json")).containsPattern("\"digest\": ?\"[0-9a-f]{64}\"");
        ProcessHandle survivor = member(dev, "n2");
        assertThat(dev.terminate()).isZero();
        assertThat(survivor.isAlive()).isFalse();
    }

    @Test
    void membersEndWhenDevClusterIsKilled() {
        TicketLockProcess dev = startDevCluster();
        dev.awaitOutput("identity ");

        dev.kill();

        await().until(() -> IntStream.range(port, port + 3).allMatch(DevClusterTest::isFree));
        assertThat(directory.resolve("it's here/n1.log")).content().contains("dev-cluster that this member belongs to");
    }

    @Test
    void aTakenPortIsReportedAndLeavesNoMemberRunning() throws IOException {
        try (ServerSocket taken = new ServerSocket(port + PEER_OFFSET + 1, 1, InetAddress.getLoopbackAddress())) {
            TicketLockProcess dev = startDevCluster();

            assertThat(dev.awaitExit()).isOne();
            assertThat(dev.output()).contains("Cannot listen for members on 127.0.0.1:" + taken.getLocalPort());
            assertThat(isFree(port + PEER_OFFSET)).isTrue();
        }
    }
}
