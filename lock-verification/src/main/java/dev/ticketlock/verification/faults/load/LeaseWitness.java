package dev.ticketlock.verification.faults.load;

import dev.ticketlock.verification.faults.history.Event.Outcome;
import dev.ticketlock.verification.process.Waiting;
import java.time.Duration;
import java.util.List;

/**
 * Abandons a lease, and has each leader replaced long before a lease's time has passed. If an election renewed the
 * lease, it would never end. The polls give the checker the time for which each leader served.
 */
public final class LeaseWitness {
    private static final int LEASE_SECONDS = 2;
    private static final Duration SERVICE_PER_TERM = Duration.ofMillis(600);
    private static final int MOST_TERMS = 5;
    private static final int MOST_LEASES = 5;

    private final WireClient wire;
    private int leases;

    public LeaseWitness(WireClient wire) {
        this.wire = wire;
    }

    /** Returns the number of elections that it took. Starts over if a lease ended too soon to tell, or out of sight. */
    public int watch(Runnable election) {
        int elections = 0;
        for (int attempt = 0; attempt < MOST_LEASES; attempt++) {
            List<String> key = List.of("witness-" + ++leases);
            wire.close();
            if (ask(key) != Outcome.GRANTED) {
                continue;
            }
            int terms = 0;
            Outcome last = Outcome.TIMED_OUT;
            while (last == Outcome.TIMED_OUT && terms < MOST_TERMS) {
                election.run();
                terms++;
                last = pollThroughTerm(key);
            }
            elections += terms;
            if (terms >= 2 && last != Outcome.UNKNOWN) {
                break;
            }
        }
        wire.close();
        return elections;
    }

    private Outcome pollThroughTerm(List<String> key) {
        wire.close();
        Outcome atStart = ask(key);
        if (atStart != Outcome.TIMED_OUT) {
            return atStart;
        }
        Waiting.sleep(SERVICE_PER_TERM);
        return ask(key);
    }

    private Outcome ask(List<String> key) {
        return wire.tryAcquire(key, LEASE_SECONDS).outcome();
    }
}
