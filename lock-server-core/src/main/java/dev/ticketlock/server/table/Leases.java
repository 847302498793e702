package dev.ticketlock.server.table;

import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.server.table.Claim.Grant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every grant, by deadline. Each length of lease has a heap of its own, in which a new grant belongs at the end. In one
 * heap, each short lease would climb past all the long ones.
 */
final class Leases {
    private final List<DeadlineHeap<Grant>> bySeconds = Stream.generate(DeadlineHeap<Grant>::new)
            .limit(Protocol.MAX_LEASE_SECONDS + 1)
            .toList();
    private final BitSet inUse = new BitSet();
    private int size;

    int size() {
        return size;
    }

    long nextDeadline() {
        Grant first = first();
        return first == null ? Long.MAX_VALUE : first.deadline;
    }

    @Nullable
    Grant firstDue(long now) {
        return nextDeadline() <= now ? first() : null;
    }

    /** Adding them to an empty instance in this order gives the same order. */
    List<Grant> grants() {
        List<Grant> all = new ArrayList<>(size);
        bySeconds.forEach(heap -> all.addAll(heap.claims()));
        return all;
    }

    void add(Grant grant) {
        bySeconds.get(grant.request.leaseSeconds()).add(grant);
        inUse.set(grant.request.leaseSeconds());
        size++;
    }

    void remove(Grant grant) {
        DeadlineHeap<Grant> heap = bySeconds.get(grant.request.leaseSeconds());
        heap.remove(grant);
        inUse.set(grant.request.leaseSeconds(), heap.size() > 0);
        size--;
    }

    private @Nullable Grant first() {
        Grant first = null;
        for (int seconds = inUse.nextSetBit(0); seconds >= 0; seconds = inUse.nextSetBit(seconds + 1)) {
            Grant candidate = bySeconds.get(seconds).first();
            if (first == null || candidate.isDueBefore(first)) {
                first = candidate;
            }
        }
        return first;
    }
}
