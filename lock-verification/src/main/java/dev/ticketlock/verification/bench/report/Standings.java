package dev.ticketlock.verification.bench.report;

import dev.ticketlock.verification.bench.job.Job;
import dev.ticketlock.verification.bench.job.Results;
import dev.ticketlock.verification.bench.load.Measurement;
import dev.ticketlock.verification.bench.load.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Results beside the jobs that could have produced them. */
public record Standings(List<Job> jobs, Results results) {

    /** A subject's measurement under one workload. */
    record Entry(Job job, Measurement measurement) {
        double perSecond() {
            return measurement.perSecond();
        }
    }

    /** The jobs that have this workload, whether they ran or not. */
    Stream<Job> contestants(Workload workload) {
        return jobs.stream().filter(job -> job.workloads().contains(workload));
    }

    Optional<Entry> entry(Job job, Workload workload) {
        return results.row(job.id(), workload).map(measurement -> new Entry(job, measurement));
    }

    /** The fastest of those that ran. */
    Optional<Entry> best(Workload workload, Predicate<Job> among) {
        return contestants(workload)
                .filter(among)
                .flatMap(job -> entry(job, workload).stream())
                .max(Comparator.comparingDouble(Entry::perSecond));
    }

    boolean allRan(Workload workload, Predicate<Job> among) {
        return contestants(workload)
                .filter(among)
                .allMatch(job -> entry(job, workload).isPresent());
    }
}
