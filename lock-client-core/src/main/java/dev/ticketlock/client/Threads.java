package dev.ticketlock.client;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Makes one client's threads. They take nothing over from the caller that happens to start them. */
final class Threads {
    private static final AtomicInteger CLIENTS = new AtomicInteger();
    private static final MethodHandle IS_VIRTUAL = findIsVirtual();

    private final String prefix = "ticketlock-client-" + CLIENTS.incrementAndGet() + "-";
    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

    Thread newThread(String role, Runnable task) {
        Thread thread = new Thread(null, task, prefix + role, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(classLoader);
        return thread;
    }

    /** Waits for the thread to end, through interrupts, whose flag is kept. */
    static void join(Thread thread, long timeoutNanos) {
        boolean interrupted = false;
        long start = System.nanoTime();
        for (long left = timeoutNanos;
                left > 0 && thread.isAlive();
                left = timeoutNanos - (System.nanoTime() - start)) {
            try {
                thread.join(left / Durations.MILLISECOND + 1);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    static boolean isVirtual(Thread thread) {
        try {
            return (boolean) IS_VIRTUAL.invokeExact(thread);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** The bytecode is for Java 17, which has no such method. */
    private static MethodHandle findIsVirtual() {
        try {
            return MethodHandles.publicLookup()
                    .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
        } catch (ReflectiveOperationException e) {
            return MethodHandles.dropArguments(MethodHandles.constant(boolean.class, false), 0, Thread.class);
        }
    }
}
