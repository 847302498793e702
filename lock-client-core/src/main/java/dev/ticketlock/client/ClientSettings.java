package dev.ticketlock.client;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.AuthToken;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** Where to connect, and as whom. The functions are the user's code. */
record ClientSettings(
        List<Address> addresses,
        @Nullable Supplier<AuthToken> authToken,
        @Nullable Supplier<SSLContext> sslContext,
        Consumer<SSLParameters> sslParameters) {}
