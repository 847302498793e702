package dev.ticketlock.standalone.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** TLS on the ports that clients use. */
public final class TlsOptions {
    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "Turns TLS on for clients: the server's PEM certificate chain. Renewals need no restart.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's unencrypted PEM key.")
    private @Nullable Path key;

    @Option(
            names = "--tls-client-ca",
            paramLabel = "FILE",
            description = "Turns mutual TLS on: clients need a certificate from one of these PEM authorities.")
    private @Nullable Path clientAuthorities;

    /** Reads the files. Null if TLS is off. */
    public @Nullable PemFiles load() {
        if (certificate == null && key == null && clientAuthorities == null) {
            return null;
        }
        if (certificate == null || key == null) {
            throw new OperatorException("TLS needs both " + Environment.describe("--tls-cert") + " and "
                    + Environment.describe("--tls-key"));
        }
        return new PemFiles(certificate, key, clientAuthorities);
    }

    public boolean isMutual() {
        return clientAuthorities != null;
    }
}
