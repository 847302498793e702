package dev.ticketlock.server.front;

/** The Jazzer target for what a client can send on the native wire. */
public final class RequestFuzzer {
    private RequestFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        FuzzedSession.check(Wire.NATIVE, data);
    }
}
