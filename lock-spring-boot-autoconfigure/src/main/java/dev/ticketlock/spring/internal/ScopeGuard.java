package dev.ticketlock.spring.internal;

import java.util.List;

/** A bean that protects the data under thread-bound locks, as the fence and the fresh-read guards do. */
public interface ScopeGuard {
    /** A fenced lock is refused unless some guard fences. */
    default boolean fences() {
        return false;
    }

    /**
     * Called for each annotated method, at startup or before its first call. Not called for the template.
     *
     * @throws LockConfigurationException to refuse the method
     */
    default void prepare(LockPlan plan) {}

    /**
     * Called once the scope has its keys, on re-entry too, and before it is bound to the thread. An exception refuses
     * the call: the body does not run.
     *
     * @param joined the caller's transactions in which the body will run, outermost first
     */
    default void beforeBody(LockScope scope, List<WatchedTransaction> joined) {}

    /**
     * Called first in each transaction that begins inside a scope. An exception is kept, and vetoes the commit.
     *
     * @param scopes those on this thread, outermost first
     */
    default void afterBegin(WatchedTransaction transaction, List<LockScope> scopes) {}
}
