package dev.ticketlock.verification.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The command line of {@code scripts/faults}. It exits with 0 only if the run passed. */
@Command(
        name = "scripts/faults",
        description = "Injects faults into a real cluster under load, and checks what the clients saw.",
        sortOptions = false)
public final class FaultsCommand implements Callable<Integer> {
    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = ToDuration.class,
            description = "How long to go on, such as 90s, 20m or 2h. Every kind of fault is injected at least once.")
    private Duration duration = Duration.ZERO;

    @Option(names = "--seed", paramLabel = "N", description = "Decides the faults and the load. Default: random.")
    private long seed = ThreadLocalRandom.current().nextLong(1_000_000_000);

    @Option(names = "--five-nodes", description = "Run five nodes instead of three.")
    private boolean fiveNodes;

    @Option(names = "--keep", scope = ScopeType.INHERIT, description = "Keep the logs also if the run passes.")
    private boolean keep;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    /** Runs in a directory of its own, and returns what went wrong. */
    private interface Scenario {
        List<String> play(Path directory) throws IOException;
    }

    public static void main(String[] args) {
        System.exit(new CommandLine(new FaultsCommand()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        return run("Seed " + seed, directory -> {
            Report report = new FaultRun(directory, seed).play(fiveNodes ? 5 : 3, duration);
            report.print(System.out);
            return report.failures();
        });
    }

    @Command(name = "shop", description = "Kills the leader while the sample shop sells one product.")
    int shop(
            @Option(
                            names = "--kills",
                            paramLabel = "N",
                            defaultValue = "9",
                            converter = ToCount.class,
                            description = "How often. Default: 9.")
                    int kills)
            throws IOException {
        return run("The shop", directory -> new ShopFailover().play(directory, kills));
    }

    private int run(String name, Scenario scenario) throws IOException {
        Path directory = Files.createTempDirectory("ticketlock-faults-");
        System.out.println(name + ", with logs in " + directory);
        List<String> failures;
        try {
            failures = scenario.play(directory);
        } catch (IOException | RuntimeException failure) {
            failures = List.of(failure.toString());
        }
        failures.forEach(failure -> System.out.println("\n" + failure));
        boolean passed = failures.isEmpty();
        if (passed && !keep) {
            delete(directory);
            System.out.println("\n" + name + " passed");
        } else {
            System.out.println("\n" + name + (passed ? " passed" : " FAILED") + ". The logs are in " + directory);
        }
        return passed ? 0 : 1;
    }

    private static void delete(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    static final class ToDuration implements ITypeConverter<Duration> {
        private static final Pattern FORM = Pattern.compile("(\\d{1,5}) *([smh])", Pattern.CASE_INSENSITIVE);

        @Override
        public Duration convert(String text) {
            Matcher parts = FORM.matcher(text.strip());
            if (!parts.matches()) {
                throw new TypeConversionException("write a number and s, m or h, such as 20m");
            }
            return Duration.parse("PT" + parts.group(1) + parts.group(2));
        }
    }

    static final class ToCount implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.strip().matches("[1-9]\\d{0,2}")) {
                throw new TypeConversionException("write a number from 1 to 999");
            }
            return Integer.valueOf(text.strip());
        }
    }
}
