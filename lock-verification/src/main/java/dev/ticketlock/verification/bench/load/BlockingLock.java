package dev.ticketlock.verification.bench.load;

/** A lock as one thread uses it. */
@FunctionalInterface
public interface BlockingLock {
    /** Acquires the key, runs the section, and releases. */
    void cycle(String key, Runnable section) throws Exception;
}
