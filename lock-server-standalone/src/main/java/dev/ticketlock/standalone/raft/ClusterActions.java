package dev.ticketlock.standalone.raft;

import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.node.AdminAction;
import dev.ticketlock.standalone.raft.PeerMessage.Kind;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** What the admin port offers on a cluster member. */
final class ClusterActions implements AutoCloseable {
    static final String ADD = "member/add";
    static final String REMOVE = "member/remove";
    static final String DIGEST = "member/digest";
    static final String TRANSFER = "leader/transfer";
    static final String MEMBER = "member";
    static final String OUTCOME = "outcome";
    private static final int MAX_RUNNING = 8;

    private final Replica replica;
    private final Supplier<Membership> membership;
    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            MAX_RUNNING,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Threads.named("admin-action"),
            (task, pool) -> {
                throw new OperatorException(MAX_RUNNING + " cluster commands are already running here");
            });

    ClusterActions(Replica replica, Supplier<Membership> membership) {
        this.replica = replica;
        this.membership = membership;
    }

    Map<String, AdminAction> byName() {
        return Map.of(
                ADD, change(Kind.ADD_MEMBER),
                REMOVE, change(Kind.REMOVE_MEMBER),
                TRANSFER, change(Kind.TRANSFER_LEADERSHIP),
                DIGEST, parameters -> CompletableFuture.supplyAsync(this::digest, threads));
    }

    private AdminAction change(Kind request) {
        return parameters -> {
            String member = parameters.getOrDefault(MEMBER, "");
            return CompletableFuture.supplyAsync(
                    () -> Map.of(OUTCOME, membership.get().perform(request, member)), threads);
        };
    }

    private Map<String, Object> digest() {
        Replica.Digest digest = replica.digest();
        return new TreeMap<>(Map.of("appliedIndex", digest.appliedIndex(), "digest", digest.sha256()));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
