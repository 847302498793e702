package dev.ticketlock.verification.bench.probe;

import dev.ticketlock.verification.bench.job.Context;
import dev.ticketlock.verification.bench.job.Figure;
import dev.ticketlock.verification.bench.load.Statistics;
import dev.ticketlock.verification.bench.ours.Application;
import dev.ticketlock.verification.process.ChildProcess;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.StreamSupport;
import org.springframework.boot.context.metrics.buffering.BufferingApplicationStartup;
import org.springframework.boot.context.metrics.buffering.StartupTimeline.TimelineEvent;

/** What the embedded server adds to an application's start, each time in a cold JVM. */
public final class StartProbe {
    private static final int STARTS = 5;
    private static final int MOST_STARTUP_STEPS = 10_000;
    private static final String SERVER_BEAN = "lockConnectionDetails";

    private StartProbe() {}

    public static void run(Context context) {
        double[] application = new double[STARTS];
        double[] server = new double[STARTS];
        for (int start = 0; start < STARTS; start++) {
            try (ChildProcess child = ChildProcess.start(
                    context.directory().resolve("application.log"),
                    context.jvm().main(StartProbe.class, List.of()))) {
                Matcher nanos = child.awaitOutput("Started in (\\d+) ns, the server in (\\d+) ns");
                application[start] = Double.parseDouble(nanos.group(1));
                server[start] = Double.parseDouble(nanos.group(2));
            }
        }
        context.record(Figure.APPLICATION_START, Statistics.median(application));
        context.record(Figure.EMBEDDED_START, Statistics.median(server));
    }

    public static void main(String[] arguments) {
        long start = System.nanoTime();
        BufferingApplicationStartup steps = new BufferingApplicationStartup(MOST_STARTUP_STEPS);
        Application.builder().applicationStartup(steps).run("--ticketlock.embedded.enabled=true");
        long application = System.nanoTime() - start;
        Duration server = steps.getBufferedTimeline().getEvents().stream()
                .filter(StartProbe::concernsServer)
                .map(TimelineEvent::getDuration)
                .reduce(Duration::plus)
                .orElseThrow(() -> new IllegalStateException("No bean named " + SERVER_BEAN + " was made"));
        System.out.println("Started in " + application + " ns, the server in " + server.toNanos() + " ns");
    }

    private static boolean concernsServer(TimelineEvent event) {
        return StreamSupport.stream(event.getStartupStep().getTags().spliterator(), false)
                .anyMatch(
                        tag -> tag.getKey().equals("beanName") && tag.getValue().equals(SERVER_BEAN));
    }
}
