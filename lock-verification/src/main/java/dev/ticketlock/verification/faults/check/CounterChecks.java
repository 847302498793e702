package dev.ticketlock.verification.faults.check;

import static java.util.stream.Collectors.groupingBy;

import dev.ticketlock.verification.faults.history.Event.Increment;
import java.util.List;

/** A counter that loses no update ends at the number of writes that it took. */
final class CounterChecks {
    private CounterChecks() {}

    static void check(History history, Verdict verdict) {
        history.all(Increment.class).stream()
                .collect(groupingBy(Increment::key))
                .values()
                .forEach(writes -> checkCounter(writes, verdict));
    }

    private static void checkCounter(List<Increment> writes, Verdict verdict) {
        long guarded = 0;
        for (Increment write : writes) {
            verdict.saw(write.accepted() ? Evidence.GUARDED_WRITES : Evidence.STALE_WRITES);
            if (write.accepted()) {
                if (write.guardedValue() != guarded + 1) {
                    verdict.violated(Property.NO_LOST_UPDATE, write + " overwrote the value " + guarded);
                }
                guarded = write.guardedValue();
            }
        }
        long control = writes.get(writes.size() - 1).controlValue();
        verdict.saw(Evidence.CONTROL_LOSSES, writes.size() - control);
    }
}
