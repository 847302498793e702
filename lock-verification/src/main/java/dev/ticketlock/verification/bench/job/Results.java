package dev.ticketlock.verification.bench.job;

import com.google.gson.JsonParseException;
import dev.ticketlock.verification.bench.load.Measurement;
import dev.ticketlock.verification.bench.load.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What was measured, and what could not be. It is stored as JSON. */
public final class Results {
    private static final int VERSION = 1;

    private int version = VERSION;

    /** A sentence on the command, machine and timing of each run that contributed. */
    private final List<String> runs = new ArrayList<>();

    private final Map<String, Measurement> rows = new LinkedHashMap<>();
    private final Map<Figure, Double> figures = new LinkedHashMap<>();
    private final Map<String, Absence> absences = new LinkedHashMap<>();

    /** Why a job has no results, or only some: it failed, or else it was skipped. */
    public record Absence(boolean failed, String reason) {
        public String word() {
            return failed ? "failed" : "skipped";
        }
    }

    public static Results read(Path file) {
        Results results = Json.read(file, Results.class);
        if (results == null || results.version != VERSION) {
            throw new JsonParseException(file + " does not hold results of version " + VERSION);
        }
        return results;
    }

    public List<String> runs() {
        return List.copyOf(runs);
    }

    public Optional<Measurement> row(String jobId, Workload workload) {
        return Optional.ofNullable(rows.get(rowName(jobId, workload)));
    }

    public Optional<Double> figure(Figure figure) {
        return Optional.ofNullable(figures.get(figure));
    }

    public Optional<Absence> absence(Job job) {
        return Optional.ofNullable(absences.get(job.id()));
    }

    public void addRun(String description) {
        runs.add(description);
    }

    public void add(Job job, Workload workload, Measurement measurement) {
        rows.put(rowName(job.id(), workload), measurement);
    }

    public void add(Figure figure, double value) {
        figures.put(figure, value);
    }

    public void add(Job job, Absence absence) {
        absences.put(job.id(), absence);
    }

    /** Puts a job's new results in the place of all its earlier rows. */
    public void replace(Job job, Results newer) {
        job.workloads().forEach(workload -> rows.remove(rowName(job.id(), workload)));
        absences.remove(job.id());
        rows.putAll(newer.rows);
        figures.putAll(newer.figures);
        absences.putAll(newer.absences);
    }

    private static String rowName(String jobId, Workload workload) {
        return jobId + "/" + workload.name();
    }
}
