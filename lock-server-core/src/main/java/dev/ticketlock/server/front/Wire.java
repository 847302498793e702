package dev.ticketlock.server.front;

/** A protocol that a port speaks. */
@FunctionalInterface
public interface Wire {
    /** The protocol of the TicketLock client. */
    Wire NATIVE = NativeCodec::new;

    Codec newCodec(Session session);
}
