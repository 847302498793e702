package dev.ticketlock.verification.faults.load;

import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.verification.faults.history.Event.Acquire;
import dev.ticketlock.verification.faults.history.Event.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Each run provokes {@code T} and {@code B} on keys that nobody else uses, and then asks for those keys, which must be
 * free. While it holds them it releases with its earlier token, which must do nothing.
 */
public final class RefusalProbe implements Runnable {
    /** The servers' limit, low enough for the probe to exceed. */
    public static final int WAITERS_PER_KEY = 6;

    /** Long enough for a grant that was left behind to be still there when the probe looks. */
    private static final int LEASE_SECONDS = 30;

    private static final int RELEASE_ATTEMPTS = 3;

    private final WireClient wire;
    private int runs;

    public RefusalProbe(WireClient wire) {
        this.wire = wire;
    }

    @Override
    public void run() {
        String prefix = "probe-" + ++runs;
        String contested = prefix + "-b";
        // The set reserves its first key while it waits for the second.
        List<String> both = List.of(prefix + "-a", contested);
        Acquire first = wire.tryAcquire(List.of(contested), LEASE_SECONDS);
        if (first.outcome() != Outcome.GRANTED) {
            return;
        }
        List<List<String>> rivals = new ArrayList<>(List.of(both));
        rivals.addAll(Collections.nCopies(WAITERS_PER_KEY + 1, List.of(contested)));
        wire.acquireTogether(rivals, 1, LEASE_SECONDS);
        release(first.token(), contested);
        Acquire second = wire.tryAcquire(both, LEASE_SECONDS);
        if (second.outcome() == Outcome.GRANTED) {
            release(first.token(), contested);
            release(second.token(), contested);
        }
    }

    private void release(long token, String key) {
        for (int attempt = 0; attempt < RELEASE_ATTEMPTS; attempt++) {
            if (wire.release(token, key) != ReleaseResult.UNCONFIRMED) {
                return;
            }
        }
    }
}
