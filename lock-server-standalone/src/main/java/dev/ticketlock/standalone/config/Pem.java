package dev.ticketlock.standalone.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** The text of one PEM file, which may hold both certificates and a key. */
record Pem(Path file, String text) {
    List<X509Certificate> certificates() throws CertificateException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (Object entry : entries()) {
            if (entry instanceof X509CertificateHolder holder) {
                certificates.add(new JcaX509CertificateConverter().getCertificate(holder));
            }
        }
        if (certificates.isEmpty()) {
            throw new OperatorException(file + " holds no PEM certificate");
        }
        return certificates;
    }

    /** The key, which must be the certificate's: in the middle of a renewal only one of the files may be new. */
    PrivateKey keyOf(X509Certificate certificate) throws GeneralSecurityException, IOException {
        for (Object entry : entries()) {
            if ((entry instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : entry) instanceof PrivateKeyInfo info) {
                PrivateKey key = new JcaPEMKeyConverter().getPrivateKey(info);
                if (!signsFor(key, certificate)) {
                    throw new OperatorException("The key in " + file + " does not belong to the certificate for "
                            + certificate.getSubjectX500Principal());
                }
                return key;
            }
        }
        throw new OperatorException(file + " holds no unencrypted PEM private key");
    }

    private static boolean signsFor(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        if (!key.getAlgorithm().equals(certificate.getPublicKey().getAlgorithm())) {
            return false;
        }
        String algorithm = switch (key.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            default -> key.getAlgorithm();
        };
        byte[] message = "TicketLock".getBytes(UTF_8);
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(key);
        signature.update(message);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        signature.update(message);
        return signature.verify(signed);
    }

    private List<Object> entries() {
        try (PEMParser parser = new PEMParser(new StringReader(text))) {
            List<Object> entries = new ArrayList<>();
            for (Object entry = parser.readObject(); entry != null; entry = parser.readObject()) {
                entries.add(entry);
            }
            return entries;
        } catch (IOException | RuntimeException e) {
            throw new OperatorException(file + " is cut short or is not valid PEM", e);
        }
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
