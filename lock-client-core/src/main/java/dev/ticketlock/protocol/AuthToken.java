package dev.ticketlock.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A shared secret. It signs a challenge and is never sent or printed. */
public final class AuthToken {
    private static final int MIN_BYTES = 16;
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec key;

    private AuthToken(byte[] secret) {
        this.key = new SecretKeySpec(secret, ALGORITHM);
    }

    /**
     * White space around the secret, such as the last newline of a file, is not part of it.
     *
     * @throws IllegalArgumentException if it has fewer than 16 bytes
     */
    public static AuthToken of(String secret) {
        byte[] bytes = secret.strip().getBytes(UTF_8);
        if (bytes.length < MIN_BYTES) {
            throw new IllegalArgumentException(
                    "An auth token needs at least " + MIN_BYTES + " bytes; make one with `openssl rand -hex 32`");
        }
        return new AuthToken(bytes);
    }

    /** The HMAC-SHA256 of the message. */
    public byte[] sign(byte[] message) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac.doFinal(message);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }

    @Override
    public String toString() {
        return "AuthToken[hidden]";
    }
}
