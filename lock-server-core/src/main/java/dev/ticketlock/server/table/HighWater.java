package dev.ticketlock.server.table;

/** Says when a collection should give back its array: the JDK's only ever grow. */
final class HighWater {
    private static final int WORTH_SHRINKING = 16_384;

    private int peak;

    /** Call after each removal. True once each time the size has fallen to an eighth of a large peak. */
    boolean fellFar(int size) {
        peak = Math.max(peak, size);
        if (peak < WORTH_SHRINKING || size > peak / 8) {
            return false;
        }
        peak = size;
        return true;
    }
}
