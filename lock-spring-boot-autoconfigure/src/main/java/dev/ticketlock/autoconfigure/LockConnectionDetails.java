package dev.ticketlock.autoconfigure;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.service.connection.ConnectionDetails;
import org.springframework.boot.ssl.SslBundle;

/**
 * How to reach the lock server. A bean of this type overrides {@code ticketlock.addresses}, {@code auth-token}, {@code
 * ssl} and {@code embedded}. A token or a bundle that is there at startup is asked for again at each connect, so both
 * can change while the application runs.
 */
public interface LockConnectionDetails extends ConnectionDetails {
    /** The server, or the nodes of one cluster, as {@code host} or {@code host:port}. Read once. */
    List<String> getAddresses();

    default @Nullable String getAuthToken() {
        return null;
    }

    /** Null for a connection without TLS. */
    default @Nullable SslBundle getSslBundle() {
        return null;
    }
}
