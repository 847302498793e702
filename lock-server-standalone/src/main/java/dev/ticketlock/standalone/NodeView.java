package dev.ticketlock.standalone;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.server.HeldLock;
import dev.ticketlock.server.LockServer;
import dev.ticketlock.server.ServerLimits;
import dev.ticketlock.server.ServerUsage;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.standalone.admin.AdminView;
import dev.ticketlock.standalone.admin.LocksCommand;
import dev.ticketlock.standalone.config.Converters;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.node.AdminAction;
import dev.ticketlock.standalone.node.NodeMode;
import dev.ticketlock.standalone.node.Readiness;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;

/** A running server and its mode, as the admin port shows them. */
final class NodeView implements AdminView {
    private static final int MAX_QUEUED_READS = 128;

    /** One thread, so that reads never take more than their turn from the thread that grants locks. */
    private final Executor reader = new ThreadPoolExecutor(
            1,
            1,
            0,
            SECONDS,
            new ArrayBlockingQueue<>(MAX_QUEUED_READS),
            new DefaultThreadFactory("ticketlock-read", true));

    private final LockServer server;
    private final NodeMode mode;
    private final ServerLimits limits;
    private final PrometheusMeterRegistry meters;
    private final Map<String, AdminAction> actions;
    private boolean hasProcessMeters;

    NodeView(LockServer server, NodeMode mode, ServerLimits limits, PrometheusMeterRegistry meters) {
        this.server = server;
        this.mode = mode;
        this.limits = limits;
        this.meters = meters;
        this.actions = new TreeMap<>(mode.actions());
        actions.put("locks", parameters -> supplyAsync(() -> locks(parameters), reader));
        Gauge.builder("ticketlock.server.ready", () -> mode.readiness().ready() ? 1 : 0)
                .description("1 while /health/ready is up")
                .register(meters);
    }

    @Override
    public CompletableFuture<?> heartbeat() {
        return mode.log().inspect(LockTable::clock);
    }

    @Override
    public Readiness readiness() {
        return mode.readiness();
    }

    @Override
    public CompletableFuture<String> metrics() {
        return supplyAsync(this::scrape, reader);
    }

    @Override
    public CompletableFuture<Map<String, Object>> status() {
        return supplyAsync(this::readStatus, reader);
    }

    @Override
    public Map<String, AdminAction> actions() {
        return actions;
    }

    private String scrape() {
        // Not at the start, where loading JMX would lengthen every outage.
        if (!hasProcessMeters) {
            hasProcessMeters = true;
            List.of(new JvmMemoryMetrics(), new ProcessorMetrics(), new FileDescriptorMetrics(), new UptimeMetrics())
                    .forEach(binder -> binder.bindTo(meters));
        }
        return meters.scrape();
    }

    private Map<String, Object> readStatus() {
        ServerUsage usage = server.usage();
        Readiness readiness = mode.readiness();
        Map<String, Object> status = new LinkedHashMap<>();
        status.put("version", Main.version());
        status.put("ready", readiness.ready());
        status.put("reason", readiness.reason());
        status.putAll(mode.status());
        status.put("heldLocks", usage.table().grants());
        status.put("lastToken", usage.table().lastToken());
        status.put(
                "usage",
                List.of(
                        used("connections", usage.connections(), limits.connections()),
                        used("keys", usage.table().keys(), limits.keys()),
                        used("acquires", usage.acquiresInProgress(), limits.acquires()),
                        used("waiters", usage.table().waiters(), limits.waiters())));
        return status;
    }

    private static Map<String, Object> used(String resource, int used, int limit) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("resource", resource);
        row.put("used", used);
        row.put("limit", limit);
        return row;
    }

    private Map<String, Object> locks(Map<String, String> parameters) {
        String asked = parameters.getOrDefault("limit", String.valueOf(LocksCommand.DEFAULT_LIMIT));
        if (!asked.matches("\\d{1,9}")) {
            throw new OperatorException("The limit must be a number from 1 to " + LocksCommand.MAX_LIMIT);
        }
        int limit = Converters.inRange("--limit", Integer.parseInt(asked), 1, LocksCommand.MAX_LIMIT);
        List<HeldLock> held = server.heldLocks(parameters.getOrDefault("prefix", ""), limit + 1);
        Map<String, Object> answer = new LinkedHashMap<>();
        answer.put("locks", held.stream().limit(limit).map(NodeView::row).toList());
        answer.put("more", held.size() > limit);
        return answer;
    }

    private static Map<String, Object> row(HeldLock lock) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("key", lock.key());
        row.put("token", lock.token());
        row.put("secondsLeft", Math.floor(lock.remaining().toMillis() / 100.0) / 10);
        row.put("holder", Objects.requireNonNullElse(lock.holderAddress(), "not connected here"));
        row.put("waiters", lock.queueLength());
        return row;
    }
}
