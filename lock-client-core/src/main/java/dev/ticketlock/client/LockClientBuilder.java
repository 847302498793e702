package dev.ticketlock.client;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.protocol.Protocol;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** Configures a {@link LockClient}. Only the addresses are required. */
public final class LockClientBuilder {
    private List<Address> addresses = List.of();
    private @Nullable Supplier<AuthToken> authToken;
    private @Nullable Supplier<SSLContext> sslContext;
    private Consumer<SSLParameters> sslParameters = parameters -> {};

    LockClientBuilder() {}

    /** See {@link #addresses(Collection)}. */
    public LockClientBuilder addresses(String... addresses) {
        return addresses(List.of(addresses));
    }

    /**
     * The one server, or the nodes of one cluster: {@code host}, {@code host:port} or {@code [ipv6]:port}, with port
     * 5225 by default. An entry may be a list with commas. Never list independent servers: each would grant the same key.
     *
     * @throws IllegalArgumentException if an address is malformed
     */
    public LockClientBuilder addresses(Collection<String> addresses) {
        this.addresses = addresses.stream()
                .flatMap(entry -> Arrays.stream(entry.split(",")))
                .filter(text -> !text.isBlank())
                .map(LockClientBuilder::serverAddress)
                .distinct()
                .toList();
        return this;
    }

    /**
     * The secret that the server expects. White space around it is ignored.
     *
     * @throws IllegalArgumentException if it has fewer than 16 bytes
     */
    public LockClientBuilder authToken(String secret) {
        AuthToken token = AuthToken.of(secret);
        this.authToken = () -> token;
        return this;
    }

    /** A secret that may change. It is asked for at each connect, on the client's connecting thread. */
    public LockClientBuilder authToken(Supplier<String> secret) {
        Objects.requireNonNull(secret, "secret");
        this.authToken = () -> AuthToken.of(secret.get());
        return this;
    }

    /**
     * Turns on TLS, with host name verification. The context is asked for at each connect, on the client's connecting
     * thread, so renewed certificates take effect.
     */
    public LockClientBuilder sslContext(Supplier<SSLContext> sslContext) {
        this.sslContext = Objects.requireNonNull(sslContext, "sslContext");
        return this;
    }

    /**
     * Adjusts each TLS connection before its handshake, to limit protocols or cipher suites, for example. It runs on the
     * client's connecting thread. It neither turns on TLS, which {@link #sslContext} does, nor turns off host name
     * verification.
     */
    public LockClientBuilder sslParameters(Consumer<SSLParameters> customizer) {
        this.sslParameters = Objects.requireNonNull(customizer, "customizer");
        return this;
    }

    /**
     * Makes the client, which connects in the background. A server that is down is no error here.
     *
     * @throws IllegalArgumentException if no address was given
     */
    public LockClient build() {
        return build(Tuning.STANDARD);
    }

    NioLockClient build(Tuning tuning) {
        if (addresses.isEmpty()) {
            throw new IllegalArgumentException("A lock client needs at least one address, such as localhost:5225");
        }
        return NioLockClient.start(new ClientSettings(addresses, authToken, sslContext, sslParameters), tuning);
    }

    private static Address serverAddress(String text) {
        Address address = Address.parse(text, Protocol.DEFAULT_PORT);
        if (address.port() == 0) {
            throw new IllegalArgumentException(
                    "'" + address + "' has port 0: give the port that the server listens on");
        }
        return address;
    }
}
