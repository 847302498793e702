package dev.ticketlock.standalone.single;

/**
 * What the server may do without writing again, and so what the next start must assume after a crash.
 *
 * @param tokenCeiling no token is higher
 * @param leaseSeconds no lease has longer to run
 */
record Reservation(long tokenCeiling, int leaseSeconds) {
    /** Many minutes of grants at full speed, and yet a long has room for billions of crashes. */
    static final long TOKEN_BLOCK = 1_000_000_000;

    /** The end of a block that starts after this token. The table refuses grants at the end of the range. */
    static long blockAfter(long token) {
        return token + Math.min(TOKEN_BLOCK, Long.MAX_VALUE - token);
    }

    boolean covers(long token, int lease) {
        return token <= tokenCeiling && lease <= leaseSeconds;
    }

    /** What holds whichever of the two is on disk. */
    Reservation sharedWith(Reservation other) {
        return new Reservation(Math.min(tokenCeiling, other.tokenCeiling), Math.min(leaseSeconds, other.leaseSeconds));
    }
}
