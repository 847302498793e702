package dev.ticketlock.verification.bench.job;

import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.server.Program;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What runs in one fresh JVM, with servers of its own: a subject under its workloads, or a probe, which has none.
 *
 * @param id its name on the command line
 * @param needs what must be installed for it
 */
public record Job(
        String id,
        String label,
        Kind kind,
        List<Workload> workloads,
        @Nullable Program needs,
        Task task) {

    /** What a job's figures are compared with. */
    public enum Kind {
        FLOOR,
        /** One server, on which a newcomer may pass a waiter. */
        UNFAIR_PEER,
        FAIR_PEER,
        /** Three servers, and fair. */
        REPLICATED_PEER,
        OURS;

        public boolean isPeer() {
            return this != FLOOR && this != OURS;
        }
    }

    /** Measures, and records in the context. */
    @FunctionalInterface
    public interface Task {
        void run(Context context) throws Exception;
    }

    public Job needing(Program program) {
        return new Job(id, label, kind, workloads, program, task);
    }

    /** Why it cannot run on this machine, with the remedy. */
    public Optional<String> obstacle() {
        return Optional.ofNullable(needs).flatMap(Program::obstacle);
    }
}
