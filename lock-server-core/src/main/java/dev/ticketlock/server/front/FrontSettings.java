package dev.ticketlock.server.front;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.server.ServerLimits;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** What all ports share. The suppliers are asked for each new connection, on the event loop. */
public record FrontSettings(
        ServerLimits limits,
        Supplier<List<AuthToken>> authTokens,
        @Nullable Supplier<SSLEngine> tls,
        LongSupplier nanoTime) {}
