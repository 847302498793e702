package dev.ticketlock.standalone.ticketing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ticketlock.protocol.Sha256;
import dev.ticketlock.server.front.Codec;
import dev.ticketlock.server.front.Session;
import dev.ticketlock.server.front.Wire;
import dev.ticketlock.server.log.Role;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The second wire of one node, which tells clients who it is. */
public final class TicketingWire implements Wire {
    private static final byte[] HELLO_MAGIC = "TCKCLI3\0".getBytes(US_ASCII);
    private static final byte[] SIGNATURE_LABEL = "TCK/CLIENT/AUTH3".getBytes(US_ASCII);
    private static final short VERSION = 3;
    private static final byte SINGLE = 0;
    private static final byte CLUSTER = 1;
    private static final int HELLO_BYTES = 28;
    private static final int SIGNED_BYTES = 68;
    private static final int NONCE_BYTES = 16;

    private final byte mode;
    private final byte slot;
    private final Supplier<byte @Nullable []> identity;

    private TicketingWire(byte mode, int slot, Supplier<byte @Nullable []> identity) {
        this.mode = mode;
        this.slot = (byte) slot;
        this.identity = identity;
    }

    public static TicketingWire single() {
        byte[] identity = Sha256.of("ticketing/single/v3");
        return new TicketingWire(SINGLE, Role.NO_SLOT, () -> identity);
    }

    /**
     * The wire of a cluster member.
     *
     * @param slot its place, from 0, in the clients' list of addresses
     * @param identity the cluster's 32 bytes, or null while this node does not know them
     */
    public static TicketingWire cluster(int slot, Supplier<byte @Nullable []> identity) {
        return new TicketingWire(CLUSTER, slot, identity);
    }

    @Override
    public Codec newCodec(Session session) {
        return new TicketingCodec(session, this);
    }

    /** A fresh challenge, or null while the identity is unknown. */
    @Nullable
    Challenge newChallenge(SecureRandom random) {
        byte[] known = identity.get();
        if (known == null) {
            return null;
        }
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        ByteBuffer hello = ByteBuffer.allocate(HELLO_BYTES);
        hello.put(HELLO_MAGIC).putShort(VERSION).put(mode).put(slot).put(nonce);
        ByteBuffer signed = ByteBuffer.allocate(SIGNED_BYTES);
        signed.put(SIGNATURE_LABEL)
                .putShort(VERSION)
                .put(mode)
                .put(known)
                .put(slot)
                .put(nonce);
        return new Challenge(hello.array(), signed.array());
    }

    /** What the server says first, and what the client must sign. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or shared.
    record Challenge(byte[] hello, byte[] signed) {}
}
