package dev.ticketlock.protocol;

/** The fixed numbers of the wire. */
public final class Protocol {
    public static final int DEFAULT_PORT = 5225;
    public static final int MAX_WAIT_SECONDS = 255;
    public static final int MAX_LEASE_SECONDS = 250;
    public static final int MAX_KEY_BYTES = 128;
    public static final int MAX_KEYS_PER_SET = 256;

    /** The most that a frame or a handshake line may take, with its op and its newline. */
    public static final int MAX_FRAME_BYTES = 192;

    /** How long before the end of a wait the server answers that it is over. */
    public static final int TIMEOUT_MARGIN_MILLIS = 100;

    /** The time allowed for the whole handshake, and for the rest of a started frame. */
    public static final int PROGRESS_TIMEOUT_SECONDS = 5;

    private Protocol() {}

    public static boolean isValidLease(long seconds) {
        return seconds >= 1 && seconds <= MAX_LEASE_SECONDS;
    }
}
