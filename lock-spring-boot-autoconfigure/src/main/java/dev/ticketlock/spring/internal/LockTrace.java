package dev.ticketlock.spring.internal;

import dev.ticketlock.client.Ticket;
import org.jspecify.annotations.Nullable;

/** The life of one acquisition. Calls may come from any thread. */
public interface LockTrace {
    /** Nothing follows. */
    default void notAcquired(Throwable failure, boolean skipped) {}

    default void acquired(Ticket ticket) {}

    /** The body starts on this thread. */
    default void bodyEntered() {}

    /** On the same thread as {@link #bodyEntered}. */
    default void bodyLeft() {}

    /** The call ended. A transaction that it joined may still hold the keys. */
    default void finished(@Nullable Throwable failure) {}

    /** A commit was vetoed, as too little of the lease was left. */
    default void commitRefused() {}

    /** The lease was over at {@link #letGo}, and the server did not confirm that the keys were still held. */
    default void overran() {}

    /** Nothing uses the ticket any more. It is released, or if a commit is in doubt, left to expire. */
    default void letGo(boolean inDoubt) {}
}
