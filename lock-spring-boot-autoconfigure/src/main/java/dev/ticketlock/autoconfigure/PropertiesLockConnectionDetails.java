package dev.ticketlock.autoconfigure;

import dev.ticketlock.spring.internal.LockConfigurationException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.NoSuchSslBundleException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.util.StringUtils;

/** The server that the properties name. It follows its SSL bundle when Boot reloads that. */
final class PropertiesLockConnectionDetails implements LockConnectionDetails {
    private final TicketLockProperties properties;
    private volatile @Nullable SslBundle sslBundle;

    PropertiesLockConnectionDetails(TicketLockProperties properties, SslBundles bundles) {
        this.properties = properties;
        String name = properties.getSsl().getBundle();
        if (name != null && StringUtils.hasText(name)) {
            follow(name.strip(), bundles);
        }
    }

    private void follow(String name, SslBundles bundles) {
        try {
            sslBundle = bundles.getBundle(name);
            bundles.addBundleUpdateHandler(name, renewed -> sslBundle = renewed);
        } catch (NoSuchSslBundleException e) {
            throw new LockConfigurationException(
                    "ticketlock.ssl.bundle names '" + name + "', but there is no such SSL bundle",
                    "Define it under spring.ssl.bundle.pem or spring.ssl.bundle.jks",
                    e);
        }
    }

    @Override
    public List<String> getAddresses() {
        return properties.getAddresses();
    }

    @Override
    public @Nullable String getAuthToken() {
        return properties.getAuthToken();
    }

    @Override
    public @Nullable SslBundle getSslBundle() {
        return sslBundle;
    }
}
