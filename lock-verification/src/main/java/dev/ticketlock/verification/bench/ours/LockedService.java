package dev.ticketlock.verification.bench.ours;

import dev.ticketlock.spring.DistributedLock;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

/** One method for each way to use the annotation. The transactions run no statement of their own. */
public class LockedService {
    @DistributedLock(name = "bench", key = "#id")
    public void plain(String id, Runnable section) {
        section.run();
    }

    @DistributedLock(name = "bench", key = "{#first, #second, #third}")
    public void threeKeys(String first, String second, String third, Runnable section) {
        section.run();
    }

    @DistributedLock(name = "bench", key = "#id")
    @Transactional
    public void transactional(String id, Runnable section) {
        section.run();
    }

    @DistributedLock(name = "bench", key = "#id", fenced = true)
    @Transactional
    public void fenced(String id, Runnable section) {
        section.run();
    }

    @DistributedLock(name = "bench", key = "#id")
    public Mono<Void> reactive(String id, Mono<Void> section) {
        return section;
    }
}
