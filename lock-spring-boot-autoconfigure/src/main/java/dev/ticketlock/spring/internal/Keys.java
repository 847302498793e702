package dev.ticketlock.spring.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ticketlock.client.InvalidLockKeyException;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.protocol.Sha256;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Spells keys for the wire. Every instance that shares a lock must spell alike, so this rule never changes. */
public final class Keys {
    /** What is left of a key after a separator and 64 hexadecimal digits. */
    private static final int READABLE_BYTES = Protocol.MAX_KEY_BYTES - 65;

    private static final int MAX_BYTES_PER_CHAR = 3;
    private static final int KEYS_IN_A_MESSAGE = 8;

    private Keys() {}

    /** The distinct wire keys for a value, or for the elements of a collection or an array. */
    static List<String> of(String prefix, String name, @Nullable Object value) {
        if (!KeyText.isSeveral(value)) {
            return List.of(one(prefix, name, value));
        }
        Set<String> keys = new LinkedHashSet<>();
        for (Object element : KeyText.elements(value)) {
            keys.add(one(prefix, name, element));
            if (keys.size() > Protocol.MAX_KEYS_PER_SET) {
                throw new InvalidLockKeyException(
                        "A lock takes at most " + Protocol.MAX_KEYS_PER_SET + " keys. Split the work into batches");
            }
        }
        if (keys.isEmpty()) {
            throw new InvalidLockKeyException("The collection of lock keys is empty, so nothing would be locked");
        }
        return new ArrayList<>(keys);
    }

    private static String one(String prefix, String name, @Nullable Object value) {
        String text = KeyText.of(value);
        check(text);
        return forWire(name.isEmpty() ? prefix.concat(text) : prefix + name + ':' + text);
    }

    /**
     * Checks a key, a name or a prefix.
     *
     * @throws InvalidLockKeyException if it is blank or has characters that only a mistake puts there
     */
    public static void check(String text) {
        if (text.isBlank()) {
            throw invalid(text, "it is blank");
        }
        if (Character.isWhitespace(text.charAt(0)) || Character.isWhitespace(text.charAt(text.length() - 1))) {
            throw invalid(text, "it begins or ends with white space");
        }
        int index = 0;
        while (index < text.length()) {
            int point = text.codePointAt(index);
            if (Character.isISOControl(point)) {
                throw invalid(text, "it contains a control character");
            }
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                throw invalid(text, "it contains an unpaired surrogate");
            }
            index += Character.charCount(point);
        }
    }

    /** The key itself if the wire takes it; otherwise its start, a {@code #}, and the SHA-256 of all of it. */
    static String forWire(String key) {
        boolean fits = key.length() <= Protocol.MAX_KEY_BYTES / MAX_BYTES_PER_CHAR
                || key.getBytes(UTF_8).length <= Protocol.MAX_KEY_BYTES;
        if (fits && key.indexOf(' ') < 0) {
            return key;
        }
        // The encoder stops before the first character that does not fit whole.
        CharBuffer readable = CharBuffer.wrap(key.replace(' ', '_'));
        UTF_8.newEncoder().encode(readable, ByteBuffer.allocate(READABLE_BYTES), true);
        return readable.flip().toString() + '#' + HexFormat.of().formatHex(Sha256.of(key));
    }

    /** The first few keys, quoted for a message. */
    static String describe(List<String> keys) {
        String shown = keys.stream()
                .limit(KEYS_IN_A_MESSAGE)
                .map(key -> "'" + Printable.of(key) + "'")
                .collect(Collectors.joining(", "));
        return keys.size() > KEYS_IN_A_MESSAGE ? shown + " and " + (keys.size() - KEYS_IN_A_MESSAGE) + " more" : shown;
    }

    private static InvalidLockKeyException invalid(String text, String reason) {
        return new InvalidLockKeyException("'" + Printable.of(text) + "' cannot be in a lock key: " + reason);
    }
}
