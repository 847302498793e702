package dev.ticketlock.standalone.admin;

import dev.ticketlock.standalone.node.AdminAction;
import dev.ticketlock.standalone.node.Readiness;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What the admin port shows of a node. No method may block. */
public interface AdminView {
    /** Completes if the thread that serves clients still takes work. */
    CompletableFuture<?> heartbeat();

    Readiness readiness();

    /** In Prometheus's text format. */
    CompletableFuture<String> metrics();

    /** Open to anyone who reaches the port, so it names no key. */
    CompletableFuture<Map<String, Object>> status();

    /** By name. These need the auth token. */
    Map<String, AdminAction> actions();
}
