package dev.ticketlock.protocol;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Lets a thread that expects an answer within microseconds give way to others instead of sleeping, which saves the far
 * dearer wake-up. Beside threads that compute, giving way costs a whole time slice, so a wasted turn stops it for a
 * while, and for longer if the next one is wasted too. Only speed depends on this class, so its races are harmless.
 */
public final class Yielder {
    private static final long MILLISECOND = 1_000_000;
    private static final long SHORTEST_REST = 10 * MILLISECOND;
    private static final long LONGEST_REST = 250 * MILLISECOND;

    /** A longer turn was wasted, unless it went to the other threads that use this yielder. */
    private static final long SLOW_TURN = MILLISECOND;

    private static final long TIME_PER_CALLER = MILLISECOND / 100;

    /** The poller stays awake for this long, and only while the other end answers as quickly. */
    private static final long QUICK_ANSWER = MILLISECOND / 10;

    private static final long NOT_WAITING = -1;

    private final LongSupplier clock;
    private final Runnable yieldThread;
    private volatile long restUntil;
    private volatile long rest;
    private final AtomicLong turns = new AtomicLong();

    // The poller's own.
    private long waitingSince = NOT_WAITING;
    private boolean answersAreQuick;

    public Yielder(LongSupplier clock, Runnable yieldThread) {
        this.clock = clock;
        this.yieldThread = yieldThread;
    }

    /** Returns false, and does nothing, if the thread should sleep instead. */
    public boolean giveWay() {
        long before = clock.getAsLong();
        long restEnded = restUntil;
        if (before < restEnded) {
            return false;
        }
        long turn = turns.incrementAndGet();
        yieldThread.run();
        long after = clock.getAsLong();
        long allowed = SLOW_TURN + (turns.get() - turn) * TIME_PER_CALLER;
        if (after - before > allowed && restUntil == restEnded) {
            boolean again = before - restEnded < SHORTEST_REST;
            rest = again ? Math.min(2 * rest + SHORTEST_REST, LONGEST_REST) : SHORTEST_REST;
            restUntil = after + rest;
        }
        return true;
    }

    /** For the poller: gives way if an answer is likely at any moment, and says whether it did. */
    public boolean giveWayForAnswer() {
        long now = clock.getAsLong();
        waitingSince = waitingSince == NOT_WAITING ? now : waitingSince;
        return answersAreQuick && now - waitingSince < QUICK_ANSWER && giveWay();
    }

    /** For the poller. */
    public void answered() {
        if (waitingSince != NOT_WAITING) {
            answersAreQuick = clock.getAsLong() - waitingSince < QUICK_ANSWER;
            waitingSince = NOT_WAITING;
        }
    }
}
