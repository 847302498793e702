package dev.ticketlock.verification.faults;

import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.process.Node;
import dev.ticketlock.verification.process.Waiting;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Samples digests while the log moves on, until every node has been caught at an index at which another was. */
final class ReplicaComparison {
    /** A follower is an entry behind its leader, so only samples in quick succession meet. */
    private static final int PASSES_PER_POLL = 10;

    private final Map<Long, Map<String, String>> digestsByIndex = new HashMap<>();
    private final Set<String> compared = new HashSet<>();

    private ReplicaComparison() {}

    static void record(List<Node> nodes, Consumer<Event> history) {
        ReplicaComparison comparison = new ReplicaComparison();
        Waiting.until("the replicas to reach a common index", Waiting.PATIENCE, () -> {
            for (int pass = 0; pass < PASSES_PER_POLL && comparison.compared.size() < nodes.size(); pass++) {
                nodes.forEach(comparison::sample);
            }
            return comparison.compared.size() == nodes.size();
        });
        comparison.digestsByIndex.forEach((index, digests) -> {
            if (digests.size() > 1) {
                history.accept(new Event.Replicas(index, digests));
            }
        });
    }

    private void sample(Node node) {
        node.query("POST", "/v1/member/digest").ifPresent(answer -> {
            Map<String, String> digests =
                    digestsByIndex.computeIfAbsent(answer.get("appliedIndex").getAsLong(), unused -> new TreeMap<>());
            digests.put(node.id(), answer.get("digest").getAsString());
            if (digests.size() > 1) {
                compared.addAll(digests.keySet());
            }
        });
    }
}
