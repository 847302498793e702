package dev.ticketlock.server.log;

/**
 * Whether this node takes requests, and if not, where clients should go.
 *
 * @param leaderAddress the leader's {@code host:port} for clients, or empty
 * @param leaderSlot the leader's place in the address list of second-wire clients, or {@link #NO_SLOT}
 */
public record Role(boolean serving, String leaderAddress, int leaderSlot) {
    public static final int NO_SLOT = 255;
    public static final Role SERVING = new Role(true, "", NO_SLOT);
    public static final Role NO_LEADER = following("", NO_SLOT);

    public static Role following(String leaderAddress, int leaderSlot) {
        return new Role(false, leaderAddress, leaderSlot);
    }
}
