package dev.ticketlock.verification.bench;

import com.google.gson.JsonParseException;
import dev.ticketlock.verification.bench.job.Job;
import dev.ticketlock.verification.bench.job.Json;
import dev.ticketlock.verification.bench.job.Results;
import dev.ticketlock.verification.bench.job.Settings;
import dev.ticketlock.verification.bench.report.Page;
import dev.ticketlock.verification.bench.report.Report;
import dev.ticketlock.verification.bench.report.Standings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The program behind {@code scripts/bench}. */
@Command(
        name = "scripts/bench",
        sortOptions = false,
        description =
                "Measures TicketLock beside its peers, on loopback. Exits with 1 if a job fails or mutual exclusion is broken;"
                        + " a missed target or a skipped peer is only reported.")
public final class Benchmark implements Callable<Integer> {
    private final Path project;
    private final CommandLine commandLine;

    @Mixin
    private Options options = new Options();

    @Option(
            names = "--from",
            paramLabel = "FILE",
            description =
                    "Start from an earlier results.json. Only jobs that you name run again; with none, it is just reported.")
    private @Nullable Path earlier;

    @Option(names = "--publish", description = "Also write the tables and the chart into docs/performance.md.")
    private boolean publish;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this text.")
    @SuppressWarnings("unused") // Picocli acts on it.
    private boolean help;

    private Benchmark(Path project) {
        this.project = project;
        this.commandLine = new CommandLine(this);
    }

    public static void main(String[] arguments) {
        System.exit(commandLine(Path.of(System.getProperty("project.root"))).execute(arguments));
    }

    static CommandLine commandLine(Path project) {
        CommandLine commandLine = new Benchmark(project).commandLine;
        commandLine
                .getCommandSpec()
                .usageMessage()
                .footer(
                        "%nJobs: " + String.join(", ", Options.selections().keySet()),
                        "%nWorkloads: " + String.join(", ", Options.workloadNames()));
        return commandLine;
    }

    @Override
    public Integer call() throws IOException {
        String now =
                LocalDateTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-SSS"));
        Settings settings = options.settings(
                project, project.resolve("lock-verification/target/bench").resolve(now));
        Results results = earlierResults();
        boolean succeeded = true;
        if (earlier == null || options.namesJobs()) {
            succeeded = measure(settings, results);
        }
        Json.write(resultsFile(settings), results);

        Standings standings = new Standings(Catalog.ALL, results);
        Report report = new Report(standings);
        commandLine.getOut().println("\n" + report.origin() + report.tables());
        new Page(settings.output().resolve("results.md")).update(standings);
        if (publish) {
            new Page(project.resolve("docs/performance.md")).update(standings);
        }
        commandLine.getErr().println("Results, chart and logs: " + settings.output());
        return succeeded ? 0 : 1;
    }

    private Results earlierResults() {
        try {
            return earlier == null ? new Results() : Results.read(earlier);
        } catch (UncheckedIOException | JsonParseException e) {
            throw new ParameterException(
                    commandLine, "--from needs the results.json of an earlier run: " + e.getMessage());
        }
    }

    /** Returns false if a job failed. The results are saved after each job, so an interrupted run keeps them. */
    private boolean measure(Settings settings, Results results) throws IOException {
        List<Job> jobs = options.jobs(settings);
        if (jobs.isEmpty()) {
            throw new ParameterException(commandLine, "None of these jobs has any of these workloads");
        }
        PrintWriter progress = commandLine.getErr();
        jobs.stream()
                .flatMap(job -> job.obstacle().stream())
                .distinct()
                .forEach(obstacle -> progress.println(obstacle + ". Its rows will be skipped."));
        results.addRun(Origin.describe(command(), jobs, settings));
        long start = System.nanoTime();
        for (Job job : jobs) {
            Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
            progress.printf(
                    "[%d/%d, %d:%02d] %s: %s%n",
                    jobs.indexOf(job) + 1,
                    jobs.size(),
                    elapsed.toMinutes(),
                    elapsed.toSecondsPart(),
                    job.id(),
                    job.obstacle().isEmpty() ? job.label() : "skipped");
            results.replace(
                    job,
                    job.obstacle()
                            .map(obstacle -> skipped(job, obstacle))
                            .orElseGet(() -> Fork.run(job, settings, progress)));
            Json.write(resultsFile(settings), results);
        }
        return jobs.stream().flatMap(job -> results.absence(job).stream()).noneMatch(Results.Absence::failed);
    }

    /** As typed, but without the paths of this machine. */
    private String command() {
        String arguments = String.join(" ", commandLine.getParseResult().originalArgs());
        return (commandLine.getCommandName() + " " + arguments.replaceAll("--from[ =]\\S+", "--from FILE")).strip();
    }

    private static Results skipped(Job job, String obstacle) {
        Results results = new Results();
        results.add(job, new Results.Absence(false, obstacle));
        return results;
    }

    private static Path resultsFile(Settings settings) {
        return settings.output().resolve("results.json");
    }
}
