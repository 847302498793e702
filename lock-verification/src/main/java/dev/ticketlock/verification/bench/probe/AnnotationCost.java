package dev.ticketlock.verification.bench.probe;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.verification.bench.job.Context;
import dev.ticketlock.verification.bench.job.Figure;
import dev.ticketlock.verification.bench.load.Timing;
import dev.ticketlock.verification.bench.ours.Application;
import dev.ticketlock.verification.bench.ours.Clients;
import dev.ticketlock.verification.bench.ours.LockedService;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** The annotation's cost under JMH. The client grants at once, as a round trip's jitter is larger than that cost. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class AnnotationCost {
    private final LockClient client = new InstantClient();
    private final LockedService service = Application.builder()
            .initializers(context -> context.getBeanFactory().registerSingleton("lockClient", client))
            .run()
            .getBean(LockedService.class);

    private long calls;

    /** Not final, or the compiler would build the key once. */
    private String id = "A-17";

    @Benchmark
    public long direct() {
        try (Ticket ticket = client.acquire(Clients.request("bench:" + id))) {
            calls++;
            return calls + ticket.token();
        }
    }

    @Benchmark
    public long annotated() {
        service.plain(id, () -> calls++);
        return calls;
    }

    public static void run(Context context) throws RunnerException {
        context.record(Figure.DIRECT_CALL, nanosPerCall("direct", context.timing()));
        context.record(Figure.ANNOTATED_CALL, nanosPerCall("annotated", context.timing()));
    }

    /** JMH forks a JVM with this one's flags. */
    private static double nanosPerCall(String method, Timing timing) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(AnnotationCost.class.getName() + "." + method)
                .forks(1)
                .warmupIterations(3)
                .warmupTime(TimeValue.milliseconds(timing.warmUp().toMillis() / 6))
                .measurementIterations(Timing.WINDOWS)
                .measurementTime(TimeValue.milliseconds(timing.window().toMillis()))
                .shouldFailOnError(true)
                .build();
        return new Runner(options)
                .runSingle()
                .getPrimaryResult()
                .getStatistics()
                .getPercentile(50);
    }
}
