package dev.ticketlock.verification.faults.check;

import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.verification.faults.history.Event.Acquire;
import dev.ticketlock.verification.faults.history.Event.Fault;
import dev.ticketlock.verification.faults.history.Event.Outcome;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** A valid ticket is the only one for its keys, and the server agrees that it is valid. */
final class TicketChecks {
    private TicketChecks() {}

    static void check(History history, Verdict verdict) {
        history.grantsByKey().forEach((key, grants) -> checkExclusion(key, grants, history, verdict));
        history.grants().forEach(grant -> checkLeaseKept(grant, history, verdict));
        countTickets(history, verdict);
    }

    private static void checkExclusion(String key, List<Acquire> grants, History history, Verdict verdict) {
        Acquire holder = null;
        long heldUntil = Long.MIN_VALUE;
        for (Acquire grant : grants) {
            if (!history.wasEverValid(grant)) {
                continue;
            }
            if (grant.returned() < heldUntil) {
                long overlapMicros = (heldUntil - grant.returned()) / 1_000;
                verdict.violated(
                        Property.EXCLUSION,
                        key + " went to " + grant + " with " + overlapMicros + " us left on " + holder);
            } else if (grant.called() < heldUntil && grant.keys().get(0).equals(key)) {
                verdict.saw(Evidence.HANDOVERS);
            }
            long end = history.validityEnd(grant);
            if (end > heldUntil) {
                holder = grant;
                heldUntil = end;
            }
        }
    }

    private static void checkLeaseKept(Acquire grant, History history, Verdict verdict) {
        history.firstRelease(grant)
                .filter(release -> release.result() == ReleaseResult.NOT_HELD && release.sentOnce())
                .filter(release -> release.returned() < grant.validUntil())
                .ifPresent(release -> verdict.violated(Property.LEASE_KEPT, release + " within the lease of " + grant));
    }

    private static void countTickets(History history, Verdict verdict) {
        NavigableSet<Long> faultStarts = new TreeSet<>(
                history.all(Fault.class).stream().map(Fault::began).toList());
        for (Acquire grant : history.grants()) {
            verdict.saw(Evidence.GRANTS);
            if (grant.keys().size() > 1) {
                verdict.saw(Evidence.SET_GRANTS);
            }
            Long nextFault = faultStarts.higher(grant.returned());
            if (nextFault != null && nextFault < history.validityEnd(grant)) {
                verdict.saw(Evidence.TICKETS_MEETING_A_FAULT);
            }
        }
        verdict.saw(
                Evidence.UNKNOWN_OUTCOMES,
                history.all(Acquire.class).stream()
                        .filter(acquire -> acquire.outcome() == Outcome.UNKNOWN)
                        .count());
    }
}
