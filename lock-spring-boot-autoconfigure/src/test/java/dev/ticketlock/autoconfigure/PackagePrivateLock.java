package dev.ticketlock.autoconfigure;

import dev.ticketlock.spring.DistributedLock;

/** A base class for a test in another package. */
public class PackagePrivateLock {
    @DistributedLock("a")
    void work() {}
}
