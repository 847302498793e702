package dev.ticketlock.standalone.raft;

import java.util.concurrent.ThreadFactory;

final class Threads {
    private Threads() {}

    static ThreadFactory named(String job) {
        return task -> {
            Thread thread = new Thread(task, "ticketlock-" + job);
            thread.setDaemon(true);
            return thread;
        };
    }

    static Thread start(String job, Runnable task) {
        Thread thread = named(job).newThread(task);
        thread.start();
        return thread;
    }
}
