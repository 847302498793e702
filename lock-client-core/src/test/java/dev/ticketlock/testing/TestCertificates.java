package dev.ticketlock.testing;

import static dev.ticketlock.testing.Der.objectId;
import static dev.ticketlock.testing.Der.sequence;
import static dev.ticketlock.testing.Der.tagged;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;

/** A fresh certificate authority. What it issues serves a server and a client alike, and is valid for a day. */
public final class TestCertificates {
    /** Of every PKCS12 file and of the key in it. */
    public static final String PASSWORD = "test-password";

    private static final AtomicInteger SERIALS = new AtomicInteger();
    private static final byte[] ECDSA_WITH_SHA256 = sequence(objectId("2a8648ce3d040302"));
    private static final byte[] TRUE = tagged(0x01, new byte[] {-1});
    private static final byte[] IS_AUTHORITY = sequence(objectId("551d13"), TRUE, tagged(0x04, sequence(TRUE)));

    private final KeyPair keys = newKeys();
    private final X500Principal name = new X500Principal("CN=Test authority " + SERIALS.incrementAndGet());
    private final X509Certificate authority = sign(name, keys, IS_AUTHORITY);

    /** For {@code localhost}, {@code 127.0.0.1} and {@code ::1}. */
    public Identity issue() {
        return issue("localhost", "127.0.0.1", "::1");
    }

    /** For these host names and IP addresses. */
    public Identity issue(String... hosts) {
        byte[] names =
                sequence(Arrays.stream(hosts).map(TestCertificates::hostName).toArray(byte[][]::new));
        KeyPair subject = newKeys();
        byte[] alternativeNames = sequence(objectId("551d11"), tagged(0x04, names));
        return new Identity(subject.getPrivate(), sign(new X500Principal("CN=" + hosts[0]), subject, alternativeNames));
    }

    /** Trusts this authority, and has no certificate of its own. */
    public SSLContext trustingContext() {
        return context(new KeyManager[0]);
    }

    public Path writeAuthorityPem(Path file) {
        return unchecked(() -> Files.writeString(file, pem("CERTIFICATE", authority.getEncoded())));
    }

    public Path writeTrustStore(Path pkcs12File) {
        return unchecked(() -> write(trustStore(), pkcs12File));
    }

    /** A key and its certificate. */
    public final class Identity {
        private final PrivateKey key;
        private final X509Certificate certificate;

        private Identity(PrivateKey key, X509Certificate certificate) {
            this.key = key;
            this.certificate = certificate;
        }

        public X509Certificate certificate() {
            return certificate;
        }

        /** Presents this certificate, and trusts its authority. */
        public SSLContext context() {
            return contextTrusting(TestCertificates.this);
        }

        public SSLContext contextTrusting(TestCertificates trusted) {
            return unchecked(() -> {
                KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
                factory.init(keyStore(), PASSWORD.toCharArray());
                return trusted.context(factory.getKeyManagers());
            });
        }

        public Path writeCertificatePem(Path file) {
            return unchecked(() -> Files.writeString(file, pem("CERTIFICATE", certificate.getEncoded())));
        }

        /** Unencrypted PKCS #8. */
        public Path writeKeyPem(Path file) {
            return unchecked(() -> Files.writeString(file, pem("PRIVATE KEY", key.getEncoded())));
        }

        public Path writeKeyStore(Path pkcs12File) {
            return unchecked(() -> write(keyStore(), pkcs12File));
        }

        private KeyStore keyStore() throws Exception {
            KeyStore store = emptyStore();
            store.setKeyEntry("key", key, PASSWORD.toCharArray(), new Certificate[] {certificate, authority});
            return store;
        }
    }

    private SSLContext context(KeyManager[] keyManagers) {
        return unchecked(() -> {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trustStore());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keyManagers, trust.getTrustManagers(), null);
            return context;
        });
    }

    private KeyStore trustStore() throws Exception {
        KeyStore store = emptyStore();
        store.setCertificateEntry("authority", authority);
        return store;
    }

    private X509Certificate sign(X500Principal subject, KeyPair subjectKeys, byte[] extension) {
        Instant now = Instant.now();
        byte[] body = sequence(
                tagged(0xA0, tagged(0x02, new byte[] {2})),
                tagged(0x02, BigInteger.valueOf(SERIALS.incrementAndGet()).toByteArray()),
                ECDSA_WITH_SHA256,
                name.getEncoded(),
                sequence(time(now.minus(Duration.ofHours(1))), time(now.plus(Duration.ofDays(1)))),
                subject.getEncoded(),
                subjectKeys.getPublic().getEncoded(),
                tagged(0xA3, sequence(extension)));
        return unchecked(() -> {
            Signature signer = Signature.getInstance("SHA256withECDSA");
            signer.initSign(keys.getPrivate());
            signer.update(body);
            byte[] encoded = sequence(body, ECDSA_WITH_SHA256, tagged(0x03, new byte[1], signer.sign()));
            return (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
        });
    }

    private static byte[] hostName(String host) {
        return host.matches("[\\d.]+|.*:.*")
                ? tagged(0x87, unchecked(() -> InetAddress.getByName(host).getAddress()))
                : tagged(0x82, host.getBytes(US_ASCII));
    }

    private static byte[] time(Instant instant) {
        String text = DateTimeFormatter.ofPattern("yyMMddHHmmss'Z'").format(instant.atOffset(ZoneOffset.UTC));
        return tagged(0x17, text.getBytes(US_ASCII));
    }

    private static KeyPair newKeys() {
        return unchecked(() -> {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            return generator.generateKeyPair();
        });
    }

    private static KeyStore emptyStore() throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static Path write(KeyStore store, Path file) throws Exception {
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, PASSWORD.toCharArray());
        }
        return file;
    }

    private static String pem(String label, byte[] content) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    private static <T> T unchecked(Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
