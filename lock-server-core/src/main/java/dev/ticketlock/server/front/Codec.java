package dev.ticketlock.server.front;

import dev.ticketlock.server.table.Reply;
import java.nio.ByteBuffer;

/** One connection's translation between bytes and commands. Every rule that is not about bytes lives elsewhere. */
public interface Codec {
    /** The connection is new: say the first words, or close it. */
    void greet();

    /** The server has no room for the connection, and closes it after this. */
    void refuse();

    /**
     * Consumes one step of the handshake or one frame. The buffer is heap-backed and is not kept. What is left in it is
     * offered again with the next bytes, so the codec closes the session before a frame grows without bound.
     *
     * @return false if more bytes are needed
     */
    boolean read(ByteBuffer in);

    /** Whether frames were consumed that belong to a request that is not yet whole. */
    default boolean isMidRequest() {
        return false;
    }

    /** A started request will never be completed, and the connection closes after this. */
    void cutShort();

    /** Encodes a reply of at most 192 bytes. Never a cancelled acquire, which has no reply on a wire. */
    void write(Reply reply, ByteBuffer out);
}
