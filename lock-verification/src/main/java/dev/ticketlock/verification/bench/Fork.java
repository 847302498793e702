package dev.ticketlock.verification.bench;

import dev.ticketlock.verification.bench.job.Context;
import dev.ticketlock.verification.bench.job.Job;
import dev.ticketlock.verification.bench.job.Json;
import dev.ticketlock.verification.bench.job.Results;
import dev.ticketlock.verification.bench.job.Settings;
import dev.ticketlock.verification.bench.server.Program;
import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Waiting;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Runs one job in a fresh JVM, so that no subject inherits another's compiled code, heap or threads. */
public final class Fork {
    private static final Duration LONGEST_JOB = Duration.ofHours(1);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    private Fork() {}

    /** Passes the job's progress on. If the job fails, the results say so and keep what it had measured. */
    static Results run(Job job, Settings settings, PrintWriter progress) {
        Path directory = settings.directoryOf(job);
        Path settingsFile = directory.resolve("settings.json");
        Json.write(settingsFile, settings);
        List<String> command = new ArrayList<>(settings.jvm()
                .with("-Dfile.encoding=UTF-8", "-Dticketlock.jar=" + System.getProperty("ticketlock.jar"))
                .main(Fork.class, List.of(job.id(), settingsFile.toString())));
        if (job.needs() == Program.JAVA_25) {
            command.set(0, Program.JAVA_25.path().toString());
        }
        boolean succeeded;
        try (ChildProcess child = ChildProcess.start(directory.resolve("job.log"), command)) {
            follow(child, progress);
            succeeded = !child.isAlive() && child.awaitExit() == 0;
            if (!succeeded) {
                progress.println(
                        "FAILED: " + child.exit().orElse("it did not end in " + LONGEST_JOB.toMinutes() + " minutes"));
            }
        } finally {
            Stream.ofNullable(directory.toFile().listFiles(File::isDirectory))
                    .flatMap(Stream::of)
                    .forEach(FileSystemUtils::deleteRecursively);
        }
        Results results = Files.exists(settings.resultsOf(job)) ? Results.read(settings.resultsOf(job)) : new Results();
        if (!succeeded) {
            results.add(job, new Results.Absence(true, "see `" + job.id() + "/job.log` in the run's directory"));
        }
        return results;
    }

    private static void follow(ChildProcess child, PrintWriter progress) {
        long deadline = System.nanoTime() + LONGEST_JOB.toNanos();
        int shown = 0;
        boolean alive;
        do {
            Waiting.sleep(POLL_INTERVAL);
            alive = child.isAlive();
            String output = child.output();
            int wholeLines = output.lastIndexOf('\n') + 1;
            output.substring(shown, wholeLines)
                    .lines()
                    .filter(line -> line.startsWith(Context.PROGRESS_PREFIX))
                    .forEach(progress::println);
            shown = wholeLines;
        } while (alive && deadline - System.nanoTime() > 0);
    }

    /** Takes a job's id and a settings file. It exits, as the clients' threads would keep the JVM running. */
    public static void main(String[] arguments) {
        try {
            Job job = Catalog.find(arguments[0]).orElseThrow();
            job.task().run(new Context(job, Json.read(Path.of(arguments[1]), Settings.class)));
        } catch (Exception | Error failure) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            System.err.println(trace + failure.toString());
            System.exit(1);
        }
        System.exit(0);
    }
}
