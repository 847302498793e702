package dev.ticketlock.standalone.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ticketlock.protocol.AuthToken;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Lets a caller show that it has an auth token without sending it. It signs a challenge together with its request, and
 * a challenge counts once, so an overheard request can be neither repeated nor changed. Not thread-safe.
 */
final class Challenges {
    private static final String SCHEME = "TicketLock";
    private static final int MAX_OUTSTANDING = 4096;
    private static final long LIFETIME_NANOS = Duration.ofSeconds(30).toNanos();

    private final SecureRandom random = new SecureRandom();
    private final Map<String, Long> issuedAt = new LinkedHashMap<>();
    private final LongSupplier clock;

    Challenges(LongSupplier clock) {
        this.clock = clock;
    }

    /** The value of an {@code Authorization} header. The signed text cannot be a greeting of the lock protocol. */
    static String answer(String challenge, String uri, AuthToken token) {
        return challenge + "." + HexFormat.of().formatHex(token.sign((challenge + " " + uri).getBytes(UTF_8)));
    }

    /** The value of a {@code WWW-Authenticate} header. */
    String issue() {
        if (issuedAt.size() == MAX_OUTSTANDING) {
            issuedAt.remove(issuedAt.keySet().iterator().next());
        }
        byte[] nonce = new byte[16];
        random.nextBytes(nonce);
        String challenge = SCHEME + " " + HexFormat.of().formatHex(nonce);
        issuedAt.put(challenge, clock.getAsLong());
        return challenge;
    }

    static boolean isChallenge(String header) {
        return header.matches(SCHEME + " [0-9a-f]{32}");
    }

    boolean accept(String authorization, String uri, List<AuthToken> tokens) {
        String challenge = authorization.substring(0, Math.max(0, authorization.indexOf('.')));
        Long issued = issuedAt.remove(challenge);
        if (issued == null || clock.getAsLong() - issued > LIFETIME_NANOS) {
            return false;
        }
        byte[] given = authorization.getBytes(UTF_8);
        return tokens.stream()
                .anyMatch(token ->
                        MessageDigest.isEqual(answer(challenge, uri, token).getBytes(UTF_8), given));
    }
}
