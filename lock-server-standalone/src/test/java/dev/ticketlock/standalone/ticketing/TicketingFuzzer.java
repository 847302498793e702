package dev.ticketlock.standalone.ticketing;

import dev.ticketlock.server.Frame;
import dev.ticketlock.server.front.FuzzedSession;
import dev.ticketlock.server.front.Wire;

/** The Jazzer target for what a client can send on the second wire. */
public final class TicketingFuzzer {
    private static final Wire WIRE = TicketingWire.single();

    private TicketingFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        // The piece size and an answer to the hello come first, so that the input itself is all frames.
        FuzzedSession.check(WIRE, Frame.bytes((byte) data.length, new byte[32], data));
    }
}
