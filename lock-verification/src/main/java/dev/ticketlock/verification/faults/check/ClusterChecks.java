package dev.ticketlock.verification.faults.check;

import dev.ticketlock.verification.faults.history.Event.Acquire;
import dev.ticketlock.verification.faults.history.Event.Fault;
import dev.ticketlock.verification.faults.history.Event.Outcome;
import dev.ticketlock.verification.faults.history.Event.Replicas;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Replicas agree, and every client is served again after a fault. */
final class ClusterChecks {
    private ClusterChecks() {}

    static void check(History history, Verdict verdict) {
        for (Replicas replicas : history.all(Replicas.class)) {
            verdict.saw(Evidence.REPLICA_COMPARISONS, replicas.digests().size() - 1);
            if (Set.copyOf(replicas.digests().values()).size() > 1) {
                verdict.violated(Property.REPLICAS_AGREE, replicas.toString());
            }
        }
        Map<String, NavigableMap<Long, Long>> grantTimes = grantTimesByClient(history);
        history.all(Fault.class).forEach(fault -> checkRecovery(fault, grantTimes, verdict));
    }

    /** For each client of the library, from when a granted acquire was called to when it returned. */
    private static Map<String, NavigableMap<Long, Long>> grantTimesByClient(History history) {
        Map<String, NavigableMap<Long, Long>> byClient = new HashMap<>();
        for (Acquire acquire : history.all(Acquire.class)) {
            if (acquire.connection() == Acquire.LIBRARY) {
                Map<Long, Long> times = byClient.computeIfAbsent(acquire.client(), unused -> new TreeMap<>());
                if (acquire.outcome() == Outcome.GRANTED) {
                    times.put(acquire.called(), acquire.returned());
                }
            }
        }
        return byClient;
    }

    /** An acquire from before the healing does not count: its grant may only have been held up on the way. */
    private static void checkRecovery(Fault fault, Map<String, NavigableMap<Long, Long>> grantTimes, Verdict verdict) {
        verdict.saw(Evidence.FAULTS);
        long limit = fault.healed() + Checker.RECOVERY_LIMIT.toNanos();
        long allServed = fault.healed();
        for (Map.Entry<String, NavigableMap<Long, Long>> client : grantTimes.entrySet()) {
            long served = client.getValue().subMap(fault.healed(), limit).values().stream()
                    .reduce(Long.MAX_VALUE, Math::min);
            if (served > limit) {
                verdict.violated(Property.SERVICE_RETURNS, client.getKey() + " got no grant in time after " + fault);
                return;
            }
            allServed = Math.max(allServed, served);
        }
        verdict.recovered(Duration.ofNanos(allServed - fault.healed()));
    }
}
