package dev.ticketlock.spring.internal.reactive;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.spring.internal.Hold;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionManager;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** One reactive transaction, and the locks that must outlast it. Signals reach it from any thread. */
final class GuardedTransaction {
    private final TransactionManager manager;
    private final boolean readOnly;
    private final BooleanSupplier keepsSnapshot;
    /** Every hold that the commit is checked against, with the timer that lets go of it at the latest. */
    private final Map<Hold, Disposable> enlisted = new LinkedHashMap<>();

    private final Set<Hold> retained = ConcurrentHashMap.newKeySet();
    private boolean ended;
    private volatile @Nullable Hold lost;

    GuardedTransaction(TransactionManager manager, boolean readOnly, BooleanSupplier keepsSnapshot) {
        this.manager = manager;
        this.readOnly = readOnly;
        this.keepsSnapshot = keepsSnapshot;
    }

    TransactionManager manager() {
        return manager;
    }

    boolean keepsSnapshot() {
        return keepsSnapshot.getAsBoolean();
    }

    synchronized boolean hasEnded() {
        return ended;
    }

    synchronized List<Hold> holds() {
        return List.copyOf(enlisted.keySet());
    }

    /** Keeps the key until this transaction ends. Returns false if it has been given back already. */
    synchronized boolean enlist(Hold hold) {
        if (ended || enlisted.containsKey(hold)) {
            return true;
        }
        if (!hold.retain()) {
            return false;
        }
        retained.add(hold);
        hold.transactionBegan(readOnly);
        // Spring never ends a transaction that was cancelled just as it began.
        enlisted.put(hold, Mono.delay(hold.plan().lease().plusSeconds(1)).subscribe(tick -> letGo(hold)));
        return true;
    }

    void refuseCommit(Hold givenBack) {
        lost = givenBack;
    }

    void checkBeforeCommit() {
        Hold givenBack = lost;
        if (givenBack != null) {
            throw new LeaseExpiredException(
                    "The lock on " + Printable.of(givenBack.keys()) + " was released when the" + " subscriber of "
                            + givenBack.plan().origin() + " cancelled, so this transaction was rolled back");
        }
        holds().forEach(Hold::checkBeforeCommit);
    }

    void commitFailed(@Nullable Throwable cause) {
        holds().forEach(hold -> hold.commitFailed(cause));
        end();
    }

    void end() {
        Map<Hold, Disposable> all;
        synchronized (this) {
            ended = true;
            all = new LinkedHashMap<>(enlisted);
            enlisted.clear();
        }
        all.forEach((hold, timer) -> {
            timer.dispose();
            letGo(hold);
        });
    }

    private void letGo(Hold hold) {
        if (retained.remove(hold)) {
            hold.release();
        }
    }
}
