package dev.ticketlock.verification.bench.peers;

import dev.ticketlock.verification.bench.load.AsyncLock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Makes a blocking connection asynchronous: one thread sends all pending steps together, then reads their answers. */
final class Pipelined implements AsyncLock {
    /** With two, the server works on one batch while the client handles the other. */
    static final int CONNECTIONS = 2;

    /** Holds at most one step for each caller. */
    private final BlockingQueue<Step> pending = new LinkedBlockingQueue<>();

    /** An acquire or a release. */
    record Step(String key, long owner, boolean isRelease, Cycle cycle) {}

    @FunctionalInterface
    interface Exchange {
        /** Returns whether each step succeeded. */
        boolean[] send(List<Step> steps) throws Exception;
    }

    static Pipelined over(Exchange exchange) {
        Pipelined pipelined = new Pipelined();
        Thread sender = new Thread(() -> pipelined.sendForever(exchange), "pipeline");
        sender.setDaemon(true);
        sender.start();
        return pipelined;
    }

    @Override
    public void cycle(String key, Cycle cycle) {
        pending.add(new Step(key, BareRedis.newOwner(), false, cycle));
    }

    private void sendForever(Exchange exchange) {
        List<Step> batch = new ArrayList<>();
        while (true) {
            try {
                batch.add(pending.take());
                pending.drainTo(batch);
                boolean[] succeeded = exchange.send(batch);
                for (int i = 0; i < succeeded.length; i++) {
                    answer(batch.get(i), succeeded[i]);
                }
            } catch (Exception failure) {
                batch.forEach(step -> step.cycle().finished(failure));
            }
            batch.clear();
        }
    }

    private void answer(Step step, boolean succeeded) {
        if (step.isRelease()) {
            step.cycle().finished(succeeded ? null : BareRedis.notHeld(step.key()));
        } else if (succeeded) {
            step.cycle().granted(() -> pending.add(new Step(step.key(), step.owner(), true, step.cycle())));
        } else {
            BareRedis.AT_NEXT_POLL.execute(() -> pending.add(step));
        }
    }
}
