package dev.ticketlock.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A key that is valid on the wire: 1 to 128 bytes of UTF-8 without ASCII white space. Sorts by unsigned bytes. */
public final class LockKey implements Comparable<LockKey> {
    private final byte[] bytes;
    private int hash;

    private LockKey(byte[] bytes) {
        this.bytes = bytes;
    }

    /**
     * The key with this text.
     *
     * @throws IllegalArgumentException saying which rule the text breaks, without quoting it
     */
    public static LockKey of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        String problem = problem(bytes, text);
        if (problem != null) {
            throw new IllegalArgumentException(problem);
        }
        return new LockKey(bytes);
    }

    /** Copies a key out of a buffer without moving its position. Returns null if the bytes are no valid key. */
    public static @Nullable LockKey read(ByteBuffer source, int index, int length) {
        byte[] bytes = new byte[length];
        source.get(index, bytes);
        return problem(bytes, null) == null ? new LockKey(bytes) : null;
    }

    private static @Nullable String problem(byte[] bytes, @Nullable String text) {
        if (bytes.length == 0) {
            return "it is empty";
        }
        if (bytes.length > Protocol.MAX_KEY_BYTES) {
            return "it has " + bytes.length + " bytes of UTF-8, and the limit is " + Protocol.MAX_KEY_BYTES;
        }
        if (isPlainAscii(bytes)) {
            return null;
        }
        for (byte b : bytes) {
            if (b == ' ' || (b >= '\t' && b <= '\r')) {
                return "it contains white space";
            }
        }
        // The JDK replaces what it cannot convert, so only well-formed input survives a round trip.
        String decoded = new String(bytes, UTF_8);
        if (text != null) {
            return decoded.equals(text) ? null : "it contains an unpaired surrogate";
        }
        return Arrays.equals(decoded.getBytes(UTF_8), bytes) ? null : "it is not UTF-8";
    }

    /** The common case, without a branch per byte. A question mark may stand for an unpaired surrogate. */
    private static boolean isPlainAscii(byte[] bytes) {
        int negativeIfNot = 0;
        for (byte b : bytes) {
            negativeIfNot |= (b - '!') | ((b ^ '?') - 1);
        }
        return negativeIfNot >= 0;
    }

    /** The number of bytes. */
    public int length() {
        return bytes.length;
    }

    public void writeTo(ByteBuffer out) {
        out.put(bytes);
    }

    /** A copy of the bytes. */
    public byte[] toBytes() {
        return bytes.clone();
    }

    @Override
    public int compareTo(LockKey other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LockKey key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        int result = hash;
        if (result == 0) {
            // One CPU instruction per 8 bytes, where Arrays.hashCode on Java 17 multiplies for each byte.
            CRC32C checksum = new CRC32C();
            checksum.update(bytes, 0, bytes.length);
            result = (int) checksum.getValue();
            hash = result;
        }
        return result;
    }

    /** The key's text. It may hold control characters: print it through {@link Printable}. */
    @Override
    public String toString() {
        return new String(bytes, UTF_8);
    }
}
