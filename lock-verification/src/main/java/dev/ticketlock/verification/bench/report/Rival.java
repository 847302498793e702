package dev.ticketlock.verification.bench.report;

import dev.ticketlock.verification.bench.job.Job;
import java.util.function.Predicate;

/** What a speed is compared with: the fastest of some jobs. */
record Rival(String name, Predicate<Job> includes) {
    static final Rival FLOOR = new Rival("the floor", job -> job.kind() == Job.Kind.FLOOR);
    static final Rival REDISSON = only("redisson", "Redisson");
    static final Rival BEST_PEER = new Rival("the best peer", job -> job.kind().isPeer());
    static final Rival BEST_FAIR_PEER =
            new Rival("the best fair peer", job -> job.kind().isPeer() && job.kind() != Job.Kind.UNFAIR_PEER);
    static final Rival BEST_REPLICATED_PEER =
            new Rival("the better of ZooKeeper and etcd", job -> job.kind() == Job.Kind.REPLICATED_PEER);

    static Rival only(String jobId, String name) {
        return new Rival(name, job -> job.id().equals(jobId));
    }
}
