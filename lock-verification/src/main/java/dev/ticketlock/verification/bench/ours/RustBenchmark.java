package dev.ticketlock.verification.bench.ours;

import dev.ticketlock.verification.bench.job.Context;
import dev.ticketlock.verification.bench.load.Measurement;
import dev.ticketlock.verification.bench.load.Statistics;
import dev.ticketlock.verification.bench.load.Timing;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Node;
import dev.ticketlock.verification.process.Ports;
import dev.ticketlock.verification.process.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;

/**
 * The second wire, under the benchmark that the Rust crate {@code ticketing} ships. That has the mixed shape and its own
 * exclusion check, and runs a fixed number of cycles, so it is repeated: first to warm the server, then to measure.
 */
public final class RustBenchmark {
    private static final String TEST = "nc_bench_test";
    private static final Duration LONGEST_BUILD = Duration.ofMinutes(20);

    private final Context context;
    private final String address = Ports.address(Ports.free());

    private record Repeat(double perSecond, double p50Nanos, double p99Nanos) {}

    private RustBenchmark(Context context) {
        this.context = context;
    }

    public static void run(Context context) {
        new RustBenchmark(context).measure();
    }

    private void measure() {
        try (ChildProcess build = crate("--build", TEST)) {
            Waiting.until("the crate's build", LONGEST_BUILD, () -> !build.isAlive());
            build.awaitSuccess();
        }
        Node node = Node.single(context.directory(), context.jvm(), List.of("--ticketing-listen=" + address));
        try (node) {
            repeatFor(context.timing().warmUp());
            List<Repeat> repeats = repeatFor(context.timing().window().multipliedBy(Timing.WINDOWS));
            double[] rates = column(repeats, Repeat::perSecond);
            context.record(
                    Workload.MIXED,
                    new Measurement(
                            Statistics.median(rates),
                            Statistics.range(rates),
                            (long) Statistics.median(column(repeats, Repeat::p50Nanos)),
                            (long) Statistics.median(column(repeats, Repeat::p99Nanos)),
                            null));
        }
    }

    private static double[] column(List<Repeat> repeats, ToDoubleFunction<Repeat> figure) {
        return repeats.stream().mapToDouble(figure).toArray();
    }

    private List<Repeat> repeatFor(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        List<Repeat> repeats = new ArrayList<>();
        do {
            repeats.add(once());
        } while (end - System.nanoTime() > 0);
        return repeats;
    }

    private Repeat once() {
        try (ChildProcess test = crate(TEST, "steady_state_bench")) {
            test.awaitSuccess();
            Matcher total = test.awaitOutput("= (\\d+) total in ([\\d.]+)ms");
            Matcher micros = test.awaitOutput("usec: p50 ([\\d.]+), p99 ([\\d.]+)");
            return new Repeat(
                    number(total, 1) * 1e3 / number(total, 2), number(micros, 1) * 1e3, number(micros, 2) * 1e3);
        }
    }

    private static double number(Matcher match, int group) {
        return Double.parseDouble(match.group(group));
    }

    private ChildProcess crate(String first, String second) {
        return ChildProcess.start(
                context.directory().resolve("cargo.log"),
                List.of(
                        context.settings()
                                .project()
                                .resolve("scripts/ticketing-crate")
                                .toString(),
                        first,
                        second),
                Map.of(
                        "RUST_LOG", "info",
                        "CARGO_PROFILE", "release",
                        "TICKETING_BENCH_ENDPOINTS", address,
                        "TICKETING_BENCH_TOKEN", "the-server-accepts-any-token",
                        "TICKETING_BENCH_MODE", "single",
                        "TICKETING_BENCH_IDENTITY", "",
                        "TICKETING_BENCH_NAMESPACE", "bench",
                        "TICKETING_BENCH_LATENCY", "1"));
    }
}
