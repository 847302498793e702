package dev.ticketlock.verification.bench.job;

import dev.ticketlock.verification.bench.load.Load;
import dev.ticketlock.verification.bench.load.Measurement;
import dev.ticketlock.verification.bench.load.Timing;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.server.Backend;
import dev.ticketlock.verification.bench.server.Server;
import dev.ticketlock.verification.process.Jvm;
import java.nio.file.Path;
import java.util.List;

/** A job's settings and its record. Each result is saved at once, so that a later failure loses nothing. */
public final class Context {
    /** Marks the lines of a job's output that the user is to see. */
    public static final String PROGRESS_PREFIX = "  > ";

    private final Job job;
    private final Settings settings;
    private final Results results = new Results();

    public Context(Job job, Settings settings) {
        this.job = job;
        this.settings = settings;
    }

    public Settings settings() {
        return settings;
    }

    public Timing timing() {
        return settings.timing();
    }

    public Jvm jvm() {
        return settings.jvm();
    }

    public Path directory() {
        return settings.directoryOf(job);
    }

    List<Workload> workloads() {
        return settings.workloadsOf(job);
    }

    public Server start(Backend backend) throws Exception {
        return backend.starter().start(directory(), jvm());
    }

    /** Times a load, under the flight recorder if that was asked for. */
    public Measurement measure(Load load, Server server) {
        if (!settings.profiles()) {
            return load.measure(timing());
        }
        FlightRecording recording =
                new FlightRecording(directory(), load.workload().name(), server);
        try (recording) {
            return load.measure(timing());
        }
    }

    public void record(Workload workload, Measurement measurement) {
        results.add(job, workload, measurement);
        save(String.format(
                "%-17s %19s   p50 %-9s p99 %s",
                workload.name(),
                Unit.PER_SECOND.format(measurement.perSecond()),
                Unit.NANOS.format((double) measurement.p50Nanos()),
                Unit.NANOS.format((double) measurement.p99Nanos())));
    }

    public void record(Figure figure, double value) {
        results.add(figure, value);
        save(figure.label() + ": " + figure.unit().format(value));
    }

    private void save(String progress) {
        Json.write(settings.resultsOf(job), results);
        System.out.println(PROGRESS_PREFIX + progress);
    }
}
