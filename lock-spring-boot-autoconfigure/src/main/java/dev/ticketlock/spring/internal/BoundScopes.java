package dev.ticketlock.spring.internal;

import java.util.ArrayList;
import java.util.List;

/** The scopes whose bodies are running on this thread. */
public final class BoundScopes {
    private static final ThreadList<LockScope> SCOPES = new ThreadList<>();

    private BoundScopes() {}

    /** Outermost first. */
    public static List<LockScope> onThread() {
        return SCOPES.get();
    }

    /** What those scopes hold, and what this thread's transactions keep from scopes that have ended. */
    public static List<Hold> heldOnThread() {
        List<LockScope> scopes = onThread();
        List<WatchedTransaction> transactions = WatchedTransaction.onThread();
        if (scopes.isEmpty() && transactions.isEmpty()) {
            return List.of();
        }
        List<Hold> held = new ArrayList<>();
        scopes.forEach(scope -> held.addAll(scope.holds()));
        transactions.forEach(transaction -> held.addAll(transaction.holds()));
        return held;
    }

    /** The same thread must {@link #unbind} it. */
    public static void bind(LockScope scope) {
        SCOPES.add(scope);
    }

    public static void unbind(LockScope scope) {
        SCOPES.remove(scope);
    }
}
