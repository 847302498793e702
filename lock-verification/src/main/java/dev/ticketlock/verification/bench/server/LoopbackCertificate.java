package dev.ticketlock.verification.bench.server;

import dev.ticketlock.verification.process.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate and its key as PEM files, and a context that trusts it. */
record LoopbackCertificate(Path certificate, Path key, SSLContext trust) {
    private static final String ALIAS = "server";
    private static final String PASSWORD = "throwaway";

    static LoopbackCertificate make(Path parent) throws IOException, GeneralSecurityException {
        Path directory = Files.createDirectories(parent.resolve("tls"));
        Path file = directory.resolve("server.p12");
        JdkTools.run(
                parent,
                "keytool",
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                ALIAS,
                "-dname",
                "CN=bench",
                "-ext",
                "san=ip:" + Ports.LOOPBACK,
                "-validity",
                "1",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD);
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        TrustManagerFactory trustManagers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trustManagers.init(store);
        SSLContext trust = SSLContext.getInstance("TLS");
        trust.init(null, trustManagers.getTrustManagers(), null);
        return new LoopbackCertificate(
                writePem(
                        directory.resolve("certificate.pem"),
                        "CERTIFICATE",
                        store.getCertificate(ALIAS).getEncoded()),
                writePem(
                        directory.resolve("key.pem"),
                        "PRIVATE KEY",
                        store.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded()),
                trust);
    }

    private static Path writePem(Path file, String type, byte[] content) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.writeString(file, "-----BEGIN " + type + "-----\n" + body + "\n-----END " + type + "-----\n");
    }
}
