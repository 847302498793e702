package dev.ticketlock.server.front;

import dev.ticketlock.protocol.Yielder;
import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;

/** Keeps the event loop awake between requests that follow each other closely: a wake-up costs more than a request. */
final class StayAwake implements SelectStrategy {
    private final Yielder yielder = new Yielder(System::nanoTime, Thread::yield);
    private boolean slept;

    @Override
    public int calculateStrategy(IntSupplier selectNow, boolean hasTasks) throws Exception {
        if (slept) {
            slept = false;
            yielder.answered();
        }
        if (!hasTasks && !yielder.giveWayForAnswer()) {
            slept = true;
            return SELECT;
        }
        int ready = selectNow.get();
        if (ready == 0 && !hasTasks) {
            return CONTINUE;
        }
        yielder.answered();
        return ready;
    }
}
