package dev.ticketlock.standalone.config;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;
import nl.altindag.ssl.util.KeyManagerUtils;
import nl.altindag.ssl.util.TrustManagerUtils;
import org.jspecify.annotations.Nullable;

/** TLS material from PEM files. It follows renewals on disk, and keeps the last good set while they are unusable. */
public final class PemFiles {
    private final @Nullable Path certificate;
    private final @Nullable Path key;
    private final @Nullable Path trusted;
    private final X509ExtendedKeyManager keyManager =
            KeyManagerUtils.createSwappableKeyManager(KeyManagerUtils.createDummyKeyManager());
    private final X509ExtendedTrustManager trustManager =
            TrustManagerUtils.createSwappableTrustManager(TrustManagerUtils.createDummyTrustManager());
    private final Supplier<SSLContext> context;

    /**
     * Reads the files.
     *
     * @param certificate this end's chain, with its key in {@code key}; null for a client that shows none
     * @param trusted the authorities of the other end; null for the JDK's
     * @throws OperatorException if a file is unreadable or does not hold what it should
     */
    public PemFiles(@Nullable Path certificate, @Nullable Path key, @Nullable Path trusted) {
        this.certificate = certificate;
        this.key = key;
        this.trusted = trusted;
        List<Path> files =
                Stream.of(certificate, key, trusted).filter(Objects::nonNull).toList();
        this.context = Reloading.of(files, this::load);
    }

    /** The current context. Each renewal makes a new one, so that no session resumes under a removed authority. */
    public SSLContext context() {
        return context.get();
    }

    /** Always shows the current certificate. */
    public X509ExtendedKeyManager keyManager() {
        return keyManager;
    }

    /** Always trusts the current authorities. */
    public X509ExtendedTrustManager trustManager() {
        return trustManager;
    }

    private SSLContext load(Map<Path, String> contents) {
        try {
            X509ExtendedKeyManager identity = KeyManagerUtils.createDummyKeyManager();
            if (certificate != null && key != null) {
                List<X509Certificate> chain = pem(certificate, contents).certificates();
                PrivateKey privateKey = pem(key, contents).keyOf(chain.get(0));
                identity = KeyManagerUtils.createKeyManager(privateKey, chain.toArray(X509Certificate[]::new));
            }
            X509ExtendedTrustManager trust = trusted == null
                    ? TrustManagerUtils.createTrustManagerWithJdkTrustedCertificates()
                    : TrustManagerUtils.createTrustManager(
                            pem(trusted, contents).certificates());
            SSLContext loaded = SSLContext.getInstance("TLS");
            loaded.init(new KeyManager[] {identity}, new TrustManager[] {trust}, null);
            KeyManagerUtils.swapKeyManager(keyManager, identity);
            TrustManagerUtils.swapTrustManager(trustManager, trust);
            return loaded;
        } catch (GeneralSecurityException | IOException e) {
            throw new OperatorException("Cannot use " + contents.keySet() + " for TLS: " + e.getMessage(), e);
        }
    }

    private static Pem pem(Path file, Map<Path, String> contents) {
        return new Pem(file, contents.getOrDefault(file, ""));
    }
}
