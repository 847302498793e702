package dev.ticketlock.verification.faults;

import com.google.gson.JsonObject;
import dev.ticketlock.verification.faults.load.Loops;
import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Cluster;
import dev.ticketlock.verification.process.Http;
import dev.ticketlock.verification.process.Jvm;
import dev.ticketlock.verification.process.Node;
import dev.ticketlock.verification.process.Ports;
import dev.ticketlock.verification.process.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** The sample shop sells one product to several buyers at once while the cluster's leader is killed. */
final class ShopFailover {
    private static final String PRODUCT = "/api/products/A-17";
    private static final int BUYERS = 8;
    private static final int STOCK = 1_000_000;
    private static final int PURCHASES_BETWEEN_KILLS = 100;
    private static final int FAILURES_SHOWN = 3;

    /** A third of the shop's lease: a failover that waited for a lease to end could not pass. */
    private static final Duration SLOWEST_FAILOVER = Duration.ofSeconds(10);

    private final int port = Ports.free();
    private final AtomicLong sold = new AtomicLong();
    private final Queue<Http.Response> failed = new ConcurrentLinkedQueue<>();

    /** Prints the figures, and returns what went wrong. */
    List<String> play(Path directory, int kills) {
        try (Cluster cluster = Cluster.start(directory, Jvm.LIGHT);
                ChildProcess shop = startShop(directory, cluster)) {
            shop.await("the shop", () -> call("GET", "/actuator/health", "").isSuccess());
            document("PUT", PRODUCT + "/stock", "{\"stock\":" + STOCK + "}");
            List<Duration> failovers = new ArrayList<>();
            try (Loops buyers = new Loops()) {
                for (int i = 0; i < BUYERS; i++) {
                    buyers.start("buyer", this::buy);
                }
                for (int i = 0; i < kills; i++) {
                    long target = sold.get() + PURCHASES_BETWEEN_KILLS;
                    shop.await("purchases", () -> sold.get() >= target);
                    failovers.add(failOver(cluster));
                }
            }
            return judge(new Timings(failovers), document("GET", PRODUCT, ""));
        }
    }

    private ChildProcess startShop(Path directory, Cluster cluster) {
        List<String> arguments =
                List.of("--server.port=" + port, "--ticketlock.addresses=" + String.join(",", cluster.addresses()));
        return ChildProcess.start(directory.resolve("shop.log"), Jvm.LIGHT.jar("shop.jar", arguments));
    }

    /**
     * Times a purchase that starts after the leader is dead, as an earlier one might still hold a ticket of the old
     * leader. It also waits for the buyers before it, so the time to the first grant is a little shorter.
     */
    private Duration failOver(Cluster cluster) {
        Node leader = cluster.awaitLeader();
        long killed = System.nanoTime();
        leader.process().kill();
        buy();
        Duration time = Duration.ofNanos(System.nanoTime() - killed);
        System.out.println("Killed " + leader + ": a new purchase was complete after " + Timings.inSeconds(time));
        leader.start();
        leader.awaitReady();
        return time;
    }

    private void buy() {
        Http.Response response = call("POST", PRODUCT + "/orders", "");
        if (response.isSuccess()) {
            sold.incrementAndGet();
        } else {
            failed.add(response);
            Waiting.sleep(Duration.ofMillis(100));
        }
    }

    private List<String> judge(Timings failovers, JsonObject product) {
        long orders = product.get("orders").getAsLong();
        long taken = STOCK - product.get("stock").getAsLong();
        System.out.printf(
                "%n%,d purchases, %,d failed; %,d orders, and the stock fell by %,d%n",
                sold.get() + failed.size(), failed.size(), orders, taken);
        System.out.println("From the kill to the next complete purchase: " + failovers);
        List<String> failures = new ArrayList<>();
        if (!failed.isEmpty()) {
            failures.add(
                    "Purchases failed: " + failed.stream().limit(FAILURES_SHOWN).toList());
        }
        if (orders != sold.get() || taken != orders) {
            failures.add("Purchases, orders and stock differ");
        }
        if (failovers.longest().compareTo(SLOWEST_FAILOVER) > 0) {
            failures.add("A failover took over " + SLOWEST_FAILOVER.toSeconds() + " s");
        }
        return failures;
    }

    private JsonObject document(String method, String path, String body) {
        Http.Response response = call(method, path, body);
        return response.json().orElseThrow(() -> new IllegalStateException(method + " " + path + " gave " + response));
    }

    private Http.Response call(String method, String path, String body) {
        return Http.send(method, port, path, body, Waiting.PATIENCE);
    }
}
