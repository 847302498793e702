package dev.ticketlock.verification.bench;

import dev.ticketlock.protocol.Printable;
import dev.ticketlock.verification.bench.job.Job;
import dev.ticketlock.verification.bench.job.Settings;
import dev.ticketlock.verification.bench.load.Timing;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.process.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** What to run, and for how long. */
final class Options {
    private static final Timing FULL =
            new Timing(Duration.ofSeconds(15), Duration.ofMillis(500), Duration.ofMillis(1_500));
    private static final Timing QUICK =
            new Timing(Duration.ofSeconds(8), Duration.ofMillis(250), Duration.ofMillis(750));
    private static final List<String> QUICK_JOBS =
            List.of("client", "annotation", "redisson", "jedis", "postgres", "echo");
    private static final List<String> QUICK_WORKLOADS = List.of("solo", "spread", "hot", "async");
    private static final Jvm JVM = Jvm.DEFAULT.with("-Xms512m", "-Xmx2g", "-XX:+UseG1GC");

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Parameters(
            paramLabel = "JOB",
            split = ",",
            description = "Jobs, or the groups ours, peers and probes. By default, all.")
    private List<String> jobs = new ArrayList<>();

    @Option(
            names = {"-w", "--workloads"},
            paramLabel = "NAME",
            split = ",",
            description = "Only these workloads.")
    private List<String> workloads = new ArrayList<>();

    @Option(names = "--quick", description = "Six subjects with shorter times: about 2 minutes instead of 20.")
    private boolean quick;

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "For each job. Default: 15.")
    private @Nullable Duration warmUp;

    @Option(
            names = "--settle",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "Before each workload's windows. Default: 0.5.")
    private @Nullable Duration settle;

    @Option(
            names = "--window",
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "Each of a workload's three. Default: 1.5.")
    private @Nullable Duration window;

    @Option(
            names = "--jfr",
            description = "Make a flight recording of the client and each server JVM for each workload.")
    private boolean profiles;

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "One more for every client and server JVM.")
    private List<String> jvmOptions = new ArrayList<>();

    boolean namesJobs() {
        return quick || !jobs.isEmpty() || !workloads.isEmpty();
    }

    /** In the order given. A filter on workloads leaves out the probes, unless they are named. */
    List<Job> jobs(Settings settings) {
        List<String> everything = workloads.isEmpty() ? List.of("ours", "peers", "probes") : List.of("ours", "peers");
        List<String> names = !jobs.isEmpty() ? jobs : quick ? QUICK_JOBS : everything;
        return names.stream()
                .flatMap(name -> Objects.requireNonNull(
                        selections().get(oneOf(name, selections().keySet())))
                        .stream())
                .distinct()
                .filter(job ->
                        job.workloads().isEmpty() || !settings.workloadsOf(job).isEmpty())
                .toList();
    }

    Settings settings(Path project, Path output) {
        Timing preset = quick ? QUICK : FULL;
        Timing timing = new Timing(
                Objects.requireNonNullElse(warmUp, preset.warmUp()),
                Objects.requireNonNullElse(settle, preset.settle()),
                Objects.requireNonNullElse(window, preset.window()));
        List<String> names = !workloads.isEmpty() ? workloads : quick ? QUICK_WORKLOADS : workloadNames();
        return new Settings(
                timing,
                names.stream().map(name -> oneOf(name, workloadNames())).toList(),
                JVM.with(jvmOptions.toArray(String[]::new)),
                profiles,
                project,
                output);
    }

    static Map<String, List<Job>> selections() {
        Map<String, List<Job>> selections = new LinkedHashMap<>();
        Catalog.ALL.forEach(job -> selections.put(job.id(), List.of(job)));
        selections.put("ours", Catalog.OUR_WAYS);
        selections.put("peers", Catalog.PEERS);
        selections.put("probes", Catalog.PROBES);
        return selections;
    }

    static List<String> workloadNames() {
        return Workload.ALL.stream().map(Workload::name).toList();
    }

    private String oneOf(String text, Collection<String> names) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        if (!names.contains(name)) {
            throw new ParameterException(
                    command.commandLine(), "'" + Printable.of(text) + "' is not one of " + String.join(", ", names));
        }
        return name;
    }

    static final class Seconds implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            String number = text.strip().replaceFirst(" ?s$", "");
            double seconds = number.matches("\\d*\\.?\\d+") ? Double.parseDouble(number) : -1;
            if (seconds < 0.01 || seconds > 90) {
                throw new TypeConversionException(
                        "'" + Printable.of(text) + "' is not a number of seconds from 0.01 to 90");
            }
            return Duration.ofMillis(Math.round(seconds * 1_000));
        }
    }
}
