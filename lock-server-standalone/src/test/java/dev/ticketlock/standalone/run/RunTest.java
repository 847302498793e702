package dev.ticketlock.standalone.run;

import static dev.ticketlock.standalone.OneNode.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.protocol.Address;
import dev.ticketlock.standalone.OneNode;
import dev.ticketlock.standalone.TicketLockProcess;
import dev.ticketlock.standalone.Tool;
import dev.ticketlock.testing.FaultyProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@EnabledOnOs(OS.LINUX)
class RunTest {
    private static final String SECRET = "a-shared-secret-0123456789";
    private static final Map<String, String> AUTH = Map.of("TICKETLOCK_AUTH_TOKENS", SECRET);
    private static OneNode node;
    private static LockClient client;

    @TempDir
    Path work;

    @BeforeAll
    static void startServer(@TempDir Path data) {
        node = new OneNode(data, "--auth-tokens", "a-retired-secret-0123456789, " + SECRET);
        client = node.client().authToken(SECRET).build();
    }

    @AfterAll
    static void stopServer() {
        client.close();
        node.close();
    }

    @Test
    void twoRunsOnOneKeyNeverOverlapAndLocksShowsBoth() throws IOException {
        String script = """
                echo "in $TICKETLOCK_TOKEN" | tee -a history
                until [ -e go ]; do sleep 0.05; done
                echo "out $TICKETLOCK_TOKEN" >> history
                exit 7""";
        try (TicketLockProcess first = run("job", "200s", script)) {
            long token = Long.parseLong(first.awaitOutput("in (\\d+)\n").group(1));
            try (TicketLockProcess second = run("job", "200s", script)) {
                awaitLocks("job", "job +" + token + " +\\d+\\.\\d +127.0.0.1:\\d+ +1\n");
                Files.createFile(work.resolve("go"));

                assertThat(first.awaitExit()).isEqualTo(7);
                assertThat(second.awaitExit()).isEqualTo(7);
                long next = Long.parseLong(second.awaitOutput("^in (\\d+)\n$").group(1));
                assertThat(next).isGreaterThan(token);
                assertThat(Files.readAllLines(work.resolve("history")))
                        .containsExactly("in " + token, "out " + token, "in " + next, "out " + next);
            }
        }
        assertThat(Tool.run(AUTH, "locks", node.admin(), "job").out()).contains("No key with that prefix is held");
    }

    @Test
    void theCommandItsChildAndItsOrphanAreDeadBeforeTheNextHolderEvenIfTheyIgnoreSigterm() throws IOException {
        String script = """
                trap '' TERM
                (sleep 100 & echo $! >> pids)
                env -i sleep 100 & echo $! >> pids
                echo $$ >> pids
                echo started
                wait""";
        try (TicketLockProcess slow = run("slow", "6s", script)) {
            slow.awaitOutput("started");

            try (Ticket next = client.acquire(request("slow", 30))) {
                assertThat(Files.readAllLines(work.resolve("pids"))).hasSize(3).noneMatch(RunTest::isRunning);
            }
            assertThat(slow.awaitExit()).isEqualTo(124);
            assertThat(slow.output()).contains("Stopped the command, as its lease was about to end");
        }
    }

    @Test
    void aNestedRunKeepsTheMarkByWhichTheOuterOneFindsOrphans() {
        String inner =
                TicketLockProcess.command(
                                "run", "--addresses=" + node.address(), "inner", "printenv", "TICKETLOCK_RUN_ID")
                        .stream()
                        .collect(Collectors.joining("' '", "'", "'"));
        try (TicketLockProcess outer = run("outer", "200s", inner + " | grep -F \"$TICKETLOCK_RUN_ID,\"")) {
            assertThat(outer.awaitExit()).as(outer::output).isZero();
        }
    }

    @Test
    void whatTheCommandLeavesRunningIsStoppedBeforeTheRelease() throws IOException {
        try (TicketLockProcess run = run("leftover", "200s", "sleep 100 & echo $! > pid")) {
            assertThat(run.awaitExit()).isZero();
            assertThat(isRunning(Files.readString(work.resolve("pid")).strip())).isFalse();
        }
    }

    @Test
    void sigtermReachesTheCommandAndFreesTheKey() {
        try (TicketLockProcess run = run("signal", "200s", "trap 'exit 9' TERM; echo started; sleep 100 & wait")) {
            run.awaitOutput("started");

            assertThat(run.terminate()).isEqualTo(9);
            assertThat(client.acquire(request("signal", 1).withMaxWait(Duration.ZERO)))
                    .isNotNull();
        }
    }

    @Test
    void aReleaseWhoseAnswerWasLostKeepsTheCommandsExitCode() throws IOException {
        String script = "echo started; until [ -e $0/go ]; do sleep 0.05; done; exit 7";
        try (FaultyProxy proxy =
                        new FaultyProxy(Address.parse(node.address(), 0).port());
                TicketLockProcess run = startAt(
                        proxy.address(),
                        "--wait=2m",
                        "--lease=200s",
                        "retried",
                        "--",
                        "sh",
                        "-c",
                        script,
                        work.toString())) {
            run.awaitOutput("started");
            proxy.holdReplies(true);
            Files.createFile(work.resolve("go"));
            client.acquire(request("retried", 1)).close();
            proxy.cut();
            proxy.holdReplies(false);

            assertThat(run.awaitExit()).as(run::output).isEqualTo(7);
        }
    }

    @Test
    void aTakenKeyAndAMissingProgramHaveTheirOwnExitCodes() {
        try (Ticket held = client.acquire(request("taken", 200));
                TicketLockProcess skipped = start("--wait=0", "taken", "--", "touch", work + "/ran");
                TicketLockProcess missing = start("--wait=60", "missing", "--", work + "/absent")) {
            assertThat(skipped.awaitExit()).as(skipped::output).isEqualTo(75);
            assertThat(skipped.output()).contains(held.key()).hasLineCount(1);
            assertThat(work).isEmptyDirectory();

            assertThat(missing.awaitExit()).isEqualTo(127);
            assertThat(missing.output()).contains("No such file").hasLineCount(1);
            assertThat(client.acquire(request("missing", 1).withMaxWait(Duration.ZERO)))
                    .isNotNull();
        }
    }

    private TicketLockProcess run(String key, String lease, String script) {
        return start("--wait=2m", "--lease=" + lease, key, "--", "sh", "-c", "cd \"$0\"\n" + script, work.toString());
    }

    private static TicketLockProcess start(String... args) {
        return startAt(node.address(), args);
    }

    private static TicketLockProcess startAt(String address, String... args) {
        List<String> all = new ArrayList<>(List.of("run", "--addresses=" + address));
        all.addAll(List.of(args));
        return TicketLockProcess.start(AUTH, all.toArray(String[]::new));
    }

    private static void awaitLocks(String prefix, String regex) {
        await().atMost(Duration.ofSeconds(90))
                .untilAsserted(() -> assertThat(
                                Tool.run(AUTH, "locks", node.admin(), prefix).out())
                        .containsPattern(regex));
    }

    private static boolean isRunning(String pid) {
        try {
            return !Files.readString(Path.of("/proc", pid, "status")).contains("zombie");
        } catch (IOException ended) {
            return false;
        }
    }
}
