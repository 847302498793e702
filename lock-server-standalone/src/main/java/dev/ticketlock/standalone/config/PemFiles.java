package dev.ticketlock.standalone.config;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** TLS material from PEM files. It follows renewals on disk, and keeps the last good set while they are unusable. */
public final class PemFiles {
    private static final char[] NO_PASSWORD = {};

    private final @Nullable Path certificate;
    private final @Nullable Path key;
    private final @Nullable Path trusted;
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

    private SSLContext load(Map<Path, String> contents) {
        try {
            SSLContext loaded = SSLContext.getInstance("TLS");
            loaded.init(keyManagers(contents), trustManagers(contents), null);
            return loaded;
        } catch (GeneralSecurityException | IOException e) {
            throw new OperatorException("Cannot use " + contents.keySet() + " for TLS: " + e.getMessage(), e);
        }
    }

    private KeyManager[] keyManagers(Map<Path, String> contents) throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        if (certificate != null && key != null) {
            List<X509Certificate> chain = pem(certificate, contents).certificates();
            PrivateKey privateKey = pem(key, contents).keyOf(chain.get(0));
            store.setKeyEntry("identity", privateKey, NO_PASSWORD, chain.toArray(X509Certificate[]::new));
        }
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return factory.getKeyManagers();
    }

    private TrustManager[] trustManagers(Map<Path, String> contents) throws GeneralSecurityException, IOException {
        KeyStore store = null;
        if (trusted != null) {
            store = emptyStore();
            for (X509Certificate authority : pem(trusted, contents).certificates()) {
                store.setCertificateEntry("authority-" + store.size(), authority);
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static Pem pem(Path file, Map<Path, String> contents) {
        return new Pem(file, contents.getOrDefault(file, ""));
    }
}
