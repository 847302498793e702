package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/** Collects the calls that are settled under the session's lock, so that their callers are woken after it. */
final class Completions {
    final CallbackRunner callbacks;

    private @Nullable Call first;
    private @Nullable Call last;
    private int count;

    Completions(CallbackRunner callbacks) {
        this.callbacks = callbacks;
    }

    void add(Call call) {
        count++;
        if (call.hasCallbacks()) {
            callbacks.add(call);
        }
        if (call.waiter == null) {
            return;
        }
        if (last == null) {
            first = call;
        } else {
            last.nextToWake = call;
        }
        last = call;
    }

    /** How many were settled since the last {@link #takeWaiters}. */
    int count() {
        return count;
    }

    /** The first of a chain for {@link #wake}. */
    @Nullable
    Call takeWaiters() {
        Call chain = first;
        first = null;
        last = null;
        count = 0;
        return chain;
    }

    static void wake(@Nullable Call chain) {
        Call call = chain;
        while (call != null) {
            Call next = call.nextToWake;
            call.nextToWake = null;
            call.wake();
            call = next;
        }
    }
}
