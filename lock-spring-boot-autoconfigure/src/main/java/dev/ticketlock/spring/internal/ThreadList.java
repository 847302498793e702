package dev.ticketlock.spring.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A short list for each thread. Readers get a snapshot, and an empty one keeps none of our classes alive. */
final class ThreadList<T> {
    @SuppressWarnings("ThreadLocalUsage") // every ThreadList is a constant
    private final ThreadLocal<List<T>> items = ThreadLocal.withInitial(List::of);

    List<T> get() {
        return items.get();
    }

    private void set(List<T> replacement) {
        items.set(replacement);
    }

    void add(T item) {
        List<T> before = get();
        if (before.isEmpty()) {
            set(List.of(item));
        } else {
            List<T> after = new ArrayList<>(before);
            after.add(item);
            set(after);
        }
    }

    void remove(T item) {
        removeIf(item::equals);
    }

    void removeIf(Predicate<T> gone) {
        List<T> before = get();
        if (before.size() > 1) {
            set(before.stream().filter(gone.negate()).toList());
        } else if (before.size() == 1 && gone.test(before.get(0))) {
            set(List.of());
        }
    }
}
