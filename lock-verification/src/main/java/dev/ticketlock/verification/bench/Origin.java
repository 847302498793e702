package dev.ticketlock.verification.bench;

import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import dev.ticketlock.verification.bench.job.Job;
import dev.ticketlock.verification.bench.job.Settings;
import dev.ticketlock.verification.bench.job.Unit;
import dev.ticketlock.verification.bench.load.Timing;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** Says where a run's figures come from: the command, the machine, the programs and the timing. */
final class Origin {
    private Origin() {}

    static String describe(String command, List<Job> jobs, Settings settings) throws IOException {
        String programs = jobs.stream()
                .filter(job -> job.obstacle().isEmpty())
                .flatMap(job -> Optional.ofNullable(job.needs()).stream())
                .distinct()
                .map(program -> ", " + program.version(settings.output().resolve("versions.log")))
                .collect(joining());
        Timing timing = settings.timing();
        return "Measured on " + LocalDate.now(ZoneOffset.UTC) + " with `" + command + "`.\n"
                + "Machine: " + machine() + ".\n"
                + "Programs: Java " + System.getProperty("java.version") + " with `"
                + String.join(" ", settings.jvm().options()) + "`" + programs + ".\n"
                + "Timing: " + seconds(timing.warmUp()) + " of warm-up for each subject; then, for each workload, "
                + seconds(timing.settle()) + " to settle and " + Timing.WINDOWS + " windows of "
                + seconds(timing.window()) + ".";
    }

    private static String machine() throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Path cpuInfo = Path.of("/proc/cpuinfo");
        String model = (Files.exists(cpuInfo) ? Files.readAllLines(cpuInfo) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("model name"))
                        .map(line -> line.substring(line.indexOf(':') + 1).strip() + ", ")
                        .findFirst()
                        .orElse("");
        return system.getAvailableProcessors() + " cores (" + model + system.getArch()
                + ") for clients and servers together, " + Math.round((double) system.getTotalMemorySize() / (1 << 30))
                + " GiB, " + system.getName();
    }

    private static String seconds(Duration time) {
        return Unit.COUNT.format((double) time.toMillis() / 1_000) + " s";
    }
}
