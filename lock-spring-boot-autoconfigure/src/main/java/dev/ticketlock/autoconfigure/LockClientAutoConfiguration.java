package dev.ticketlock.autoconfigure;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockClientBuilder;
import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.spring.internal.LockConfigurationException;
import java.util.Objects;
import java.util.function.Supplier;
import javax.net.ssl.SSLParameters;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.SslOptions;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Connects to the lock server, unless the application has a {@link LockClient} bean of its own. */
@AutoConfiguration
@ConditionalOnMissingBean(LockClient.class)
@EnableConfigurationProperties(TicketLockProperties.class)
public final class LockClientAutoConfiguration {

    private static final String HOW_TO_CHOOSE = """
            Set ticketlock.addresses to your lock server, and use the embedded one only in a profile for development:

                ticketlock:
                  addresses: locks.example.com:5225
                ---
                spring.config.activate.on-profile: dev
                ticketlock:
                  addresses: ""
                  embedded.enabled: true
            """;

    /** No condition chooses between the two: ahead-of-time processing would fix the choice at build time. */
    @Bean
    @ConditionalOnMissingBean
    LockConnectionDetails lockConnectionDetails(
            TicketLockProperties properties, ObjectProvider<SslBundles> sslBundles, ResourceLoader resources) {
        boolean remote = properties.getAddresses().stream().anyMatch(StringUtils::hasText);
        if (remote == properties.getEmbedded().isEnabled()) {
            throw new LockConfigurationException(
                    remote
                            ? "Both ticketlock.addresses and ticketlock.embedded.enabled are set. Instances that each"
                                    + " ran their own lock server would exclude nobody"
                            : "TicketLock has no server: neither ticketlock.addresses nor"
                                    + " ticketlock.embedded.enabled is set",
                    HOW_TO_CHOOSE);
        }
        if (remote) {
            return new PropertiesLockConnectionDetails(
                    properties, sslBundles.getIfAvailable(DefaultSslBundleRegistry::new));
        }
        if (!ClassUtils.isPresent("dev.ticketlock.server.LockServer", resources.getClassLoader())) {
            throw new LockConfigurationException(
                    "ticketlock.embedded.enabled is set, but the server is not on the class path",
                    "Add the dependency dev.ticketlock:lock-server-core, or set ticketlock.addresses in its place");
        }
        return new EmbeddedLockServer(properties.getEmbedded().getPort());
    }

    @Bean
    LockClient lockClient(LockConnectionDetails details) {
        LockClientBuilder builder = LockClient.builder();
        useAuthToken(builder, details);
        useSslBundle(builder, details);
        try {
            return builder.addresses(details.getAddresses()).build();
        } catch (IllegalArgumentException e) {
            throw new LockConfigurationException(
                    "ticketlock.addresses cannot be used. " + e.getMessage(),
                    "Correct the list, as in host1:5225,host2:5225",
                    e);
        }
    }

    private static void useAuthToken(LockClientBuilder builder, LockConnectionDetails details) {
        String token = details.getAuthToken();
        if (token == null || token.isBlank()) {
            return;
        }
        try {
            AuthToken.of(token);
        } catch (IllegalArgumentException e) {
            throw new LockConfigurationException(
                    "ticketlock.auth-token cannot be used. " + e.getMessage(), "Set it to the token of the server", e);
        }
        builder.authToken(() -> Objects.requireNonNull(details.getAuthToken(), "The auth token has gone"));
    }

    private static void useSslBundle(LockClientBuilder builder, LockConnectionDetails details) {
        SslBundle bundle = details.getSslBundle();
        if (bundle == null) {
            return;
        }
        try {
            // An engine refuses the names that it does not know.
            SSLParameters parameters = new SSLParameters();
            apply(bundle.getOptions(), parameters);
            bundle.createSslContext().createSSLEngine().setSSLParameters(parameters);
        } catch (IllegalStateException | IllegalArgumentException e) {
            throw new LockConfigurationException(
                    "The SSL bundle for the lock server cannot be loaded: " + e.getMessage(),
                    "Correct the bundle that ticketlock.ssl.bundle names",
                    e);
        }
        Supplier<SslBundle> current = () -> Objects.requireNonNull(details.getSslBundle(), "The SSL bundle has gone");
        builder.sslContext(() -> current.get().createSslContext())
                .sslParameters(parameters -> apply(current.get().getOptions(), parameters));
    }

    private static void apply(SslOptions options, SSLParameters parameters) {
        if (options.getEnabledProtocols() != null) {
            parameters.setProtocols(options.getEnabledProtocols());
        }
        if (options.getCiphers() != null) {
            parameters.setCipherSuites(options.getCiphers());
        }
    }
}
