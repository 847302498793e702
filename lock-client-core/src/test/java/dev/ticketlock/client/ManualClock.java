package dev.ticketlock.client;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;

/** Stands still until it is moved. It can also stop the threads that read it, as a garbage collector would. */
final class ManualClock implements LongSupplier {
    final ReentrantLock pause = new ReentrantLock();
    final AtomicLong nanos = new AtomicLong(Durations.SECOND);
    final AtomicLong reads = new AtomicLong();

    @Override
    public long getAsLong() {
        pause.lock();
        try {
            reads.incrementAndGet();
            return nanos.get();
        } finally {
            pause.unlock();
        }
    }
}
