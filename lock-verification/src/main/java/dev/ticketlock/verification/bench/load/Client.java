package dev.ticketlock.verification.bench.load;

import java.util.concurrent.ThreadFactory;

/**
 * What one application instance would have of a lock system. It is asked for one lock for each caller, and lives
 * until its JVM ends.
 */
public interface Client {
    default BlockingLock blocking() throws Exception {
        throw new UnsupportedOperationException("This subject has no blocking API");
    }

    default AsyncLock async() throws Exception {
        throw new UnsupportedOperationException("This subject has no asynchronous API");
    }

    default ThreadFactory threads() {
        return Thread::new;
    }

    static Client ofBlocking(BlockingLock lock) {
        return new Client() {
            @Override
            public BlockingLock blocking() {
                return lock;
            }
        };
    }

    static Client ofAsync(AsyncLock lock) {
        return new Client() {
            @Override
            public AsyncLock async() {
                return lock;
            }
        };
    }
}
