package dev.ticketlock.spring;

import java.io.IOException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;

/** One locked method for each way to declare a transaction. The test supplies the body. */
class TransactionShapes {
    interface Body {
        void run() throws IOException;
    }

    @DistributedLock(key = "#key")
    void none(String key, Runnable body) {
        body.run();
    }

    @DistributedLock(key = "#key")
    @Transactional
    void required(String key, Runnable body) {
        body.run();
    }

    @DistributedLock(key = "#key", lease = "1s", minWorkBudget = "0s")
    @Transactional
    void withShortLease(String key, Runnable body) {
        body.run();
    }

    @DistributedLock(key = "#key")
    @Transactional
    void checked(String key, Body body) throws IOException {
        body.run();
    }

    @DistributedLock(key = "#key")
    @Transactional(readOnly = true)
    void readOnly(String key, Runnable body) {
        body.run();
    }

    @DistributedLock(key = "#key")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    void requiresNew(String key, Runnable body) {
        body.run();
    }

    @DistributedLock(key = "#key")
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    void notSupported(String key, Runnable body) {
        body.run();
    }

    @DistributedLock(key = "#key")
    @Transactional(propagation = Propagation.NESTED)
    void nested(String key, Runnable body) {
        body.run();
    }

    @TransactionalEventListener
    void afterCommit(AfterCommit event) {
        event.body().run();
    }

    @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
    void beforeCommit(BeforeCommit event) {
        event.body().run();
    }

    record AfterCommit(Runnable body) {}

    record BeforeCommit(Runnable body) {}
}
