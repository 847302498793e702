package dev.ticketlock.server;

import org.junit.jupiter.api.AutoClose;

class SingleNodeContractTest extends ServerContract {
    @AutoClose
    private static final LockServer SERVER =
            LockServer.builder().port(0).limits(LIMITS).start();

    @Override
    protected int port() {
        return SERVER.port();
    }
}
