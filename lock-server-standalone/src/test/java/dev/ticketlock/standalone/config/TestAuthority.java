package dev.ticketlock.standalone.config;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority that writes PEM files. Its certificates are valid for localhost and 127.0.0.1. */
public final class TestAuthority {
    private final Path directory;
    private final String name;
    private final KeyPair keys = generate("EC");
    private final Path certificate;

    public record Pair(Path certificate, Path key) {}

    public TestAuthority(Path directory, String name) {
        this.directory = directory;
        this.name = name;
        this.certificate = write(name + ".crt", sign(name, keys.getPublic()));
    }

    public Path certificate() {
        return certificate;
    }

    public Pair issue(String subject) {
        return issue(subject, "EC", true);
    }

    /** Without PKCS #8 the key has its algorithm's own form, such as {@code BEGIN RSA PRIVATE KEY}. */
    public Pair issue(String subject, String algorithm, boolean pkcs8) {
        KeyPair pair = generate(algorithm);
        try {
            Object key = pkcs8 ? new JcaPKCS8Generator(pair.getPrivate(), null) : pair.getPrivate();
            return new Pair(write(subject + ".crt", sign(subject, pair.getPublic())), write(subject + ".key", key));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private X509CertificateHolder sign(String subject, PublicKey key) {
        GeneralName[] hosts = {
            new GeneralName(GeneralName.dNSName, "localhost"), new GeneralName(GeneralName.iPAddress, "127.0.0.1")
        };
        try {
            return new JcaX509v3CertificateBuilder(
                            new X500Name("CN=" + name),
                            BigInteger.valueOf(System.nanoTime()).abs(),
                            Date.from(Instant.now().minus(Duration.ofDays(1))),
                            Date.from(Instant.now().plus(Duration.ofDays(1))),
                            new X500Name("CN=" + subject),
                            key)
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(subject.equals(name)))
                    .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(hosts))
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
        } catch (IOException | OperatorCreationException e) {
            throw new AssertionError(e);
        }
    }

    private Path write(String file, Object content) {
        try (JcaPEMWriter out = new JcaPEMWriter(Files.newBufferedWriter(directory.resolve(file)))) {
            out.writeObject(content);
            return directory.resolve(file);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static KeyPair generate(String algorithm) {
        try {
            return KeyPairGenerator.getInstance(algorithm).generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
