package dev.ticketlock.spring.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The traces of one acquisition, kept from changing its outcome. */
final class Traces {
    static final Traces NONE = new Traces(List.of());

    private static final Logger log = LoggerFactory.getLogger(Traces.class);

    private final List<LockTrace> traces;

    private Traces(List<LockTrace> traces) {
        this.traces = traces;
    }

    static Traces start(List<LockListener> listeners, LockPlan plan, List<String> keys) {
        if (listeners.isEmpty()) {
            return NONE;
        }
        List<LockTrace> traces = new ArrayList<>(listeners.size());
        tellEach(listeners, listener -> traces.add(listener.waiting(plan, keys)));
        return new Traces(traces);
    }

    void tell(Consumer<LockTrace> event) {
        if (!traces.isEmpty()) {
            tellEach(traces, event);
        }
    }

    private static <T> void tellEach(List<T> receivers, Consumer<T> event) {
        for (T receiver : receivers) {
            try {
                event.accept(receiver);
            } catch (RuntimeException | LinkageError e) {
                log.warn("A lock listener failed; the lock is not affected", e);
            }
        }
    }
}
