package dev.ticketlock.verification.bench.job;

import dev.ticketlock.verification.bench.load.Timing;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.process.Jvm;
import java.nio.file.Path;
import java.util.List;

/**
 * What all jobs of a run share.
 *
 * @param workloads the names of those to run
 * @param jvm for every JVM that is measured, client or server
 * @param profiles whether to make flight recordings
 * @param output the run's directory
 */
public record Settings(Timing timing, List<String> workloads, Jvm jvm, boolean profiles, Path project, Path output) {

    public List<Workload> workloadsOf(Job job) {
        return job.workloads().stream()
                .filter(workload -> workloads.contains(workload.name()))
                .toList();
    }

    /** Holds a job's logs and recordings. Its subdirectories, which are the servers' data, are deleted afterwards. */
    public Path directoryOf(Job job) {
        return output.resolve(job.id());
    }

    public Path resultsOf(Job job) {
        return directoryOf(job).resolve("results.json");
    }
}
