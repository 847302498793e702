package dev.ticketlock.server.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A min-heap whose claims know their place, so that one leaves in O(log n) and nothing stale stays behind. */
final class DeadlineHeap<T extends Claim> {
    private final ArrayList<T> heap = new ArrayList<>();
    private final HighWater highWater = new HighWater();

    int size() {
        return heap.size();
    }

    long nextDeadline() {
        return heap.isEmpty() ? Long.MAX_VALUE : first().deadline;
    }

    /** Only for a heap that is not empty. */
    T first() {
        return heap.get(0);
    }

    @Nullable
    T firstDue(long now) {
        return nextDeadline() <= now ? first() : null;
    }

    /** In heap order. Adding them to an empty heap in this order gives the same heap. */
    List<T> claims() {
        return Collections.unmodifiableList(heap);
    }

    void add(T claim) {
        heap.add(claim);
        place(claim, rise(claim, heap.size() - 1));
    }

    void remove(T claim) {
        T last = heap.remove(heap.size() - 1);
        if (last != claim) {
            place(last, rise(last, sink(last, claim.heapIndex)));
        }
        if (highWater.fellFar(heap.size())) {
            heap.trimToSize();
        }
    }

    private int rise(T claim, int start) {
        int index = start;
        while (index > 0 && claim.isDueBefore(heap.get((index - 1) / 2))) {
            place(heap.get((index - 1) / 2), index);
            index = (index - 1) / 2;
        }
        return index;
    }

    private int sink(T claim, int start) {
        int index = start;
        for (int child = 2 * index + 1; child < heap.size(); child = 2 * index + 1) {
            if (child + 1 < heap.size() && heap.get(child + 1).isDueBefore(heap.get(child))) {
                child++;
            }
            if (!heap.get(child).isDueBefore(claim)) {
                break;
            }
            place(heap.get(child), index);
            index = child;
        }
        return index;
    }

    private void place(T claim, int index) {
        heap.set(index, claim);
        claim.heapIndex = index;
    }
}
