package dev.ticketlock.verification.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.verification.bench.job.Job;
import dev.ticketlock.verification.bench.job.Json;
import dev.ticketlock.verification.bench.job.Results;
import dev.ticketlock.verification.bench.job.Settings;
import dev.ticketlock.verification.bench.load.Measurement;
import dev.ticketlock.verification.bench.load.Workload;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class BenchmarkTest {
    private final StringWriter output = new StringWriter();

    @TempDir
    private Path project;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "redison | is not one of client,",
                "-w warm | is not one of solo,",
                "--window 0 | from 0.01 to 90",
                "--warm-up 2m | from 0.01 to 90",
                "postgres -w async | None of these jobs has any of these workloads",
                "--from missing.json | --from needs the results.json"
            })
    void refusesBadInputBeforeAnythingRuns(String arguments, String message) {
        assertThat(execute(arguments.split(" "))).isEqualTo(2);
        assertThat(output.toString()).contains(message);
        assertThat(project).isEmptyDirectory();
    }

    @Test
    void filtersJobsAndWorkloads() {
        Options options = CommandLine.populateCommand(
                new Options(), "Jedis, postgres", "churn", "-w", "ASYNC", "--window", "0.2s");
        Settings settings = options.settings(project, project);

        assertThat(options.jobs(settings)).extracting(Job::id).containsExactly("jedis", "churn");
        assertThat(settings.workloadsOf(options.jobs(settings).get(0))).containsExactly(Workload.ASYNC);
        assertThat(settings.timing().window()).isEqualTo(Duration.ofMillis(200));
    }

    @Test
    void reportsStoredResultsWithoutMeasuring() {
        Results results = new Results();
        results.add(
                Catalog.find("client").orElseThrow(),
                Workload.SOLO,
                new Measurement(12_345, 0.1, 25_000, 1_500_000, null));
        Path file = project.resolve("results.json");
        Json.write(file, results);

        assertThat(execute("--from", file.toString())).isZero();
        assertThat(output.toString())
                .containsPattern("12,300 \\| +10% \\| 25 µs \\| 1.5 ms")
                .doesNotContain("[1/");
    }

    @Test
    void refusesResultsOfAnotherVersion() throws Exception {
        Path file = Files.writeString(project.resolve("results.json"), "{\"version\": 2}");

        assertThat(execute("--from", file.toString())).isEqualTo(2);
        assertThat(output.toString()).contains("does not hold results of version 1");
    }

    private int execute(String... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        return Benchmark.commandLine(project).setOut(writer).setErr(writer).execute(arguments);
    }
}
