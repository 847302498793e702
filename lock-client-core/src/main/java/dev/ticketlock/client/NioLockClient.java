package dev.ticketlock.client;

final class NioLockClient {
    private NioLockClient() {}

    @SuppressWarnings("DoNotCallSuggester")
    static LockClient start(ClientSettings settings) {
        throw new UnsupportedOperationException("The connection to " + settings.addresses() + " is not built yet");
    }
}
