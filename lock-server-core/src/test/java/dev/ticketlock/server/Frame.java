package dev.ticketlock.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/**
 * A reply as it was read, and requests as bytes. Written from the protocol's tables without the {@code protocol}
 * package, so that a wrong layout there cannot cancel out.
 *
 * @param number the owner, token or id that follows the op; in a grant, the owner
 */
public record Frame(char op, long token, long number, String tail) {
    public static Frame of(char op, long number, String tail) {
        return new Frame(op, 0, number, tail);
    }

    public static Frame error(String reason) {
        return of('E', 0, reason);
    }

    /** The last key goes in the {@code A}, and each one before it in a {@code K}. */
    public static byte[] acquire(int waitSeconds, int leaseSeconds, long owner, String... keys) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int i = 0; i < keys.length - 1; i++) {
            out.writeBytes(bytes('K', keys[i], "\n"));
        }
        out.writeBytes(bytes('A', (byte) waitSeconds, (byte) leaseSeconds, owner, keys[keys.length - 1], "\n"));
        return out.toByteArray();
    }

    public static byte[] release(long token, String key) {
        return bytes('R', token, key, "\n");
    }

    public static byte[] probe(long id) {
        return bytes('P', id, "\n");
    }

    public static byte[] withdraw(long connection, long owner, String key) {
        return bytes('W', connection, owner, key, "\n");
    }

    /** Joins a char or byte (1 byte), a short (2), a long (8), text and byte arrays. */
    public static byte[] bytes(Object... parts) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Object part : parts) {
            if (part instanceof Long number) {
                out.writeBytes(ByteBuffer.allocate(8).putLong(number).array());
            } else if (part instanceof Short number) {
                out.writeBytes(ByteBuffer.allocate(2).putShort(number).array());
            } else if (part instanceof Byte number) {
                out.write(number);
            } else if (part instanceof byte[] array) {
                out.writeBytes(array);
            } else {
                out.writeBytes(part.toString().getBytes(UTF_8));
            }
        }
        return out.toByteArray();
    }
}
