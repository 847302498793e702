package dev.ticketlock.server.table;

/** Admission that closes at 90% of a hard limit and reopens below 75%, so that a full server does not flap. */
public final class Gate {
    boolean closed;

    /** Whether {@code more} may be added. Report the usage with {@link #observe} after it has grown. */
    public boolean admits(long usage, int more, int limit) {
        observe(usage, limit);
        return !closed && usage + more <= limit;
    }

    public void observe(long usage, int limit) {
        closed = closed ? usage * 4 >= limit * 3L : usage * 10 >= limit * 9L;
    }
}
