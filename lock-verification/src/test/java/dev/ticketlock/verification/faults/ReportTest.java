package dev.ticketlock.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.verification.faults.check.Checker;
import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.faults.history.HistoryFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @Test
    void troubleViolationsAndTooLittleEvidenceEachFailTheRun(@TempDir Path directory) throws IOException {
        try (HistoryFile history = new HistoryFile(directory, "controller")) {
            history.accept(new Event.Replicas(5, Map.of("n1", "aa", "n2", "bb")));
        }
        List<Event> events = HistoryFile.read(directory, List.of("controller"));

        Report report = new Report(Duration.ZERO, events, Checker.check(events), List.of("n1 exited"), 0);

        assertThat(report.failures())
                .contains("n1 exited", "Too little happened: 0 grants, of at least 500")
                .anyMatch(failure -> failure.startsWith("REPLICAS_AGREE") && failure.contains("n2=bb"));
    }
}
