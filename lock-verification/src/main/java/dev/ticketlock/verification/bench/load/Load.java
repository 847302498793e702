package dev.ticketlock.verification.bench.load;

import dev.ticketlock.verification.process.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * A workload on a subject, ready to run any number of times. A failed cycle, a breach of mutual exclusion, or two
 * minutes without progress is an {@link IllegalStateException}.
 */
public final class Load {
    private static final Duration TICK = Duration.ofMillis(250);
    private static final double TIMED_CYCLES_PER_SECOND = 20_000;

    private final Workload workload;
    private final List<Function<Run, Caller>> callerFactories = new ArrayList<>();

    /** Deals the callers out to the first {@link Workload#clients} clients. */
    public Load(Workload workload, List<Client> clients) throws Exception {
        this.workload = workload;
        for (int number = 0; number < workload.callers(); number++) {
            callerFactories.add(callerFactory(number, clients.get(number % workload.clients())));
        }
    }

    private Function<Run, Caller> callerFactory(int number, Client client) throws Exception {
        if (workload.style() == Workload.Style.CALLBACKS) {
            AsyncLock lock = client.async();
            return run -> new CallbackCaller(run, number, lock);
        }
        BlockingLock lock = client.blocking();
        ThreadFactory threads = client.threads();
        return run -> new ThreadCaller(run, number, lock, threads);
    }

    public Workload workload() {
        return workload;
    }

    public void runFor(Duration time) {
        try (Started started = new Started()) {
            started.settle(time);
        }
    }

    /** Runs at least this many cycles. */
    public void runCycles(long cycles) {
        try (Started started = new Started()) {
            while (started.total() < cycles) {
                started.rateOver(TICK);
            }
        }
    }

    /** Lets the load settle, then times its windows. The JVMs must be warm already. */
    public Measurement measure(Timing timing) {
        try (Started started = new Started()) {
            started.settle(timing.settle());
            return started.measure(timing.window());
        }
    }

    /** The callers at work, as the thread that watches them sees it. */
    private final class Started implements AutoCloseable {
        private final Run run = new Run(workload);
        private final List<Caller> callers =
                callerFactories.stream().map(factory -> factory.apply(run)).toList();

        Started() {
            callers.forEach(Caller::start);
        }

        void settle(Duration time) {
            long end = System.nanoTime() + time.toNanos();
            do {
                run.timedShare = Math.min(1, TIMED_CYCLES_PER_SECOND / rateOver(nextTick(end)));
            } while (end - System.nanoTime() > 0);
        }

        Measurement measure(Duration window) {
            run.latencyNanos.reset();
            long[] before = callers.stream().mapToLong(Caller::cycles).toArray();
            double[] rates = new double[Timing.WINDOWS];
            for (int i = 0; i < rates.length; i++) {
                rates[i] = rateOver(window);
            }
            double[] counts = IntStream.range(0, before.length)
                    .mapToDouble(i -> callers.get(i).cycles() - before[i])
                    .toArray();
            Histogram latency = run.latencyNanos.getIntervalHistogram();
            return new Measurement(
                    Statistics.median(rates),
                    Statistics.range(rates),
                    latency.getValueAtPercentile(50),
                    latency.getValueAtPercentile(99),
                    Statistics.unevenness(counts));
        }

        /** Cycles a second. The time is extended until it holds a cycle. */
        double rateOver(Duration time) {
            long before = total();
            long start = System.nanoTime();
            long end = start + time.toNanos();
            do {
                if (workload.isContended()) {
                    run.exclusion.askOneToLinger();
                }
                Waiting.sleep(nextTick(end));
                run.throwIfFailed();
            } while (end - System.nanoTime() > 0);
            Waiting.until("a cycle of " + workload.name(), Waiting.PATIENCE, () -> {
                run.throwIfFailed();
                return total() > before;
            });
            return (total() - before) * 1e9 / (System.nanoTime() - start);
        }

        long total() {
            return callers.stream().mapToLong(Caller::cycles).sum();
        }

        @Override
        public void close() {
            run.stop();
        }
    }

    private static Duration nextTick(long endNanos) {
        return Duration.ofNanos(Math.min(TICK.toNanos(), endNanos - System.nanoTime()));
    }
}
