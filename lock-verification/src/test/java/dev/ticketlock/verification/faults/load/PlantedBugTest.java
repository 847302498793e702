package dev.ticketlock.verification.faults.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.LockServer;
import dev.ticketlock.verification.faults.check.Checker;
import dev.ticketlock.verification.faults.check.Evidence;
import dev.ticketlock.verification.faults.check.Property;
import dev.ticketlock.verification.faults.check.Verdict;
import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.faults.load.FlawedLog.Bug;
import dev.ticketlock.verification.process.Ports;
import dev.ticketlock.verification.process.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The suite's own clients, with the real library and real sockets, against servers that have a bug. */
@Execution(ExecutionMode.CONCURRENT)
class PlantedBugTest {
    @ParameterizedTest
    @CsvSource({
        "SHORT_LEASES, EXCLUSION",
        "SHORT_LEASES, LEASE_KEPT",
        "PARTIAL_SETS, EXCLUSION",
        "RENEWED_LEASES, LEASES_END",
        "UNCHECKED_RELEASE, STALE_TOKEN_RELEASES_NOTHING",
        "WRAPPING_TOKENS, UNIQUE_TOKENS",
        "WRAPPING_TOKENS, RISING_TOKENS",
        "GRANT_AFTER_TIMEOUT, REFUSAL_LEAVES_NO_GRANT",
        "NO_LOCKING, NO_LOST_UPDATE"
    })
    void theCheckerFindsTheBug(Bug bug, Property broken) throws IOException {
        Verdict verdict = runUntil(bug, soFar -> soFar.violations().containsKey(broken));
        assertThat(verdict.violations()).containsKey(broken);
    }

    @Test
    void theSameRunFindsNothingWithoutABug() throws IOException {
        List<Evidence> needed = List.of(
                Evidence.SET_GRANTS,
                Evidence.STALE_RELEASES,
                Evidence.TIMEOUTS_CHECKED,
                Evidence.LEASES_ACROSS_ELECTIONS);
        Verdict verdict = runUntil(Bug.NONE, soFar -> needed.stream().allMatch(kind -> soFar.count(kind) > 0));
        assertThat(verdict.violations()).isEmpty();
    }

    /** The load comes in rounds, as a ticket whose release is not recorded yet would look like a violation. */
    @SuppressWarnings("try")
    private static Verdict runUntil(Bug bug, Predicate<Verdict> enough) throws IOException {
        Queue<Event> events = new ConcurrentLinkedQueue<>();
        FlawedLog log = new FlawedLog(bug);
        try (LockServer server = LockServer.builder().port(0).commandLog(log).start();
                CounterStore store = new CounterStore(events::add);
                WireClient probe = new WireClient("probe", () -> List.of(server.port()), events::add);
                WireClient witness = new WireClient("witness", () -> List.of(server.port()), events::add);
                Loops probes = new Loops()) {
            probes.start("probe", new RefusalProbe(probe));
            LeaseWitness leases = new LeaseWitness(witness);
            probes.start("witness", () -> leases.watch(log::holdElection));
            for (long seed = 0; !enough.test(check(events)); seed += 2) {
                assertThat(seed).as("rounds of load without a finding").isLessThan(50);
                String address = Ports.address(server.port());
                try (Application one = new Application("c1", address, store.port(), seed, events::add);
                        Application other = new Application("c2", address, store.port(), seed + 1, events::add)) {
                    Waiting.sleep(Duration.ofSeconds(1));
                }
            }
        }
        return check(events);
    }

    private static Verdict check(Queue<Event> events) {
        return Checker.check(new ArrayList<>(events));
    }
}
