package dev.ticketlock.verification.bench.report;

import static dev.ticketlock.verification.bench.load.Workload.HOT;
import static dev.ticketlock.verification.bench.load.Workload.SPREAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.verification.bench.Catalog;
import dev.ticketlock.verification.bench.job.Figure;
import dev.ticketlock.verification.bench.job.Job;
import dev.ticketlock.verification.bench.job.Results;
import dev.ticketlock.verification.bench.load.Measurement;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.report.Verdict.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private final Results results = new Results();
    private final Standings standings = new Standings(Catalog.ALL, results);

    @Test
    void aFullRunMeasuresEveryTarget() {
        fillEverything();

        assertThat(Targets.judge(standings))
                .hasSize(36)
                .noneMatch(verdict -> verdict.outcome() == Outcome.NOT_MEASURED);
    }

    @Test
    void noTargetIsMetWithoutAMeasurement() {
        assertThat(Targets.judge(standings)).allMatch(verdict -> verdict.outcome() == Outcome.NOT_MEASURED);
    }

    @Test
    void theBestPeerIsTheFastestOneAndNeverTheFloor() {
        fillEverything();
        add("client", SPREAD, 9_000);
        add("lettuce", SPREAD, 5_000);
        add("echo", SPREAD, 50_000);

        assertVerdict("Client, release awaited: spread", "1.8×", Outcome.MISSED);
    }

    @Test
    void onlyFairPeersCountOnTheHotKey() {
        fillEverything();
        add("client", HOT, 8_000);
        add("jedis", HOT, 50_000);
        add("postgres", HOT, 4_000);

        assertVerdict("Client, release awaited: hot", "2×", Outcome.MET);
    }

    @Test
    void aSkippedPeerIsMarkedAndQualifiesTheVerdict() {
        add("client", SPREAD, 9_000);
        add("postgres", SPREAD, 1_000);
        results.add(job("jedis"), new Results.Absence(false, "Redis was not found"));

        assertVerdict("Client, release awaited: spread", "9×", Outcome.MET_SO_FAR);
        assertThat(new Report(standings).tables())
                .containsPattern("Jedis.*\\| +skipped \\|")
                .contains("Redis was not found");
    }

    @Test
    void theAnnotationsCostIsTheDifferenceOfTwoCalls() {
        results.add(Figure.DIRECT_CALL, 100);
        results.add(Figure.ANNOTATED_CALL, 2_200);

        assertVerdict("The annotation's cost over a direct call", "2.1 µs", Outcome.MISSED);
    }

    @Test
    void replacesOnlyTheMarkedPartOfTheManualsPage(@TempDir Path directory) throws Exception {
        Path file = Files.copy(Path.of("../docs/performance.md"), directory.resolve("performance.md"));
        String original = Files.readString(file);
        fillEverything();
        add("client", SPREAD, 777_001);
        new Page(file).update(standings);
        add("client", SPREAD, 888_001);
        new Page(file).update(standings);

        assertThat(Files.readString(file))
                .startsWith(original.substring(0, original.indexOf("<!-- begin")))
                .endsWith(original.substring(original.indexOf("<!-- end")))
                .contains("888,000")
                .doesNotContain("777,000");
        var chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(directory.resolve("performance.svg").toFile());
        assertThat(chart.getDocumentElement().getTextContent()).contains("888,000", "Redisson RLock");
    }

    @Test
    void leavesAPageWithoutMarksAlone(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("page.md"), "# Notes\n");

        assertThatThrownBy(() -> new Page(file).update(standings)).hasMessageContaining("needs the lines");
        assertThat(file).hasContent("# Notes\n");
    }

    private void assertVerdict(String subject, String measured, Outcome outcome) {
        assertThat(Targets.judge(standings))
                .filteredOn(verdict -> verdict.subject().equals(subject))
                .singleElement()
                .extracting(Verdict::measured, Verdict::outcome)
                .containsExactly(measured, outcome);
    }

    private void fillEverything() {
        Catalog.ALL.forEach(job -> job.workloads().forEach(workload -> add(job.id(), workload, 1_000)));
        for (Figure figure : Figure.values()) {
            results.add(figure, 1_000);
        }
    }

    private void add(String jobId, Workload workload, double perSecond) {
        results.add(job(jobId), workload, new Measurement(perSecond, 0.1, 1_000, 2_000, 0.0));
    }

    private static Job job(String id) {
        return Catalog.find(id).orElseThrow();
    }
}
