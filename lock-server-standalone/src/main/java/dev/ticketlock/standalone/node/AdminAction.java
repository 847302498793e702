package dev.ticketlock.standalone.node;

import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Something that the admin port does for a caller who has the auth token. */
@FunctionalInterface
public interface AdminAction {
    /**
     * Runs on the admin port's only thread, so it must not block. It has 120 s to complete. The message of an {@code
     * OperatorException}, thrown or in the future, goes to the caller.
     */
    CompletableFuture<Map<String, Object>> run(Map<String, String> parameters);
}
