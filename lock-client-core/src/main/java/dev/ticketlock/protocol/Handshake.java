package dev.ticketlock.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** The two lines that open a connection. Lines are handled without their newline. */
public final class Handshake {
    private static final String GREETING_PREFIX = "TICKETLOCK/1 ";
    private static final int CHALLENGE_BYTES = 16;
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

    private Handshake() {}

    /** The server's line, with a fresh challenge. */
    public static String newGreeting(SecureRandom random) {
        byte[] challenge = new byte[CHALLENGE_BYTES];
        random.nextBytes(challenge);
        return GREETING_PREFIX + BASE64.encodeToString(challenge);
    }

    public static boolean isGreeting(String line) {
        return line.startsWith(GREETING_PREFIX);
    }

    /** The client's line. */
    public static String answer(String greeting, @Nullable AuthToken token) {
        return token == null ? "" : BASE64.encodeToString(token.sign(greeting.getBytes(UTF_8)));
    }

    public static void writeLine(ByteBuffer out, String line) {
        out.put(line.getBytes(UTF_8)).put(Framing.NEWLINE);
    }

    /** Consumes one line, or returns null if the buffer holds no whole line. */
    public static @Nullable String readLine(ByteBuffer in) throws MalformedFrameException {
        int start = in.position();
        int end = Framing.findEnd(in, start);
        if (end == Framing.INCOMPLETE) {
            return null;
        }
        in.position(end + 1);
        return Framing.text(in, start, end);
    }
}
