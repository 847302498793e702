package dev.ticketlock.protocol;

/** Makes text from outside safe for a message, a log line or a terminal. */
public final class Printable {
    private static final int MAX_CODE_POINTS = 200;

    private Printable() {}

    /** The text, cut to 200 characters, with each invisible or control character as a Java escape. */
    public static String of(Object value) {
        String text = value.toString();
        StringBuilder out = new StringBuilder();
        text.codePoints().limit(MAX_CODE_POINTS).forEach(point -> {
            switch (Character.getType(point)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> out.append("\\u").append(String.format("%04x", point));
                default -> out.appendCodePoint(point);
            }
        });
        return text.codePointCount(0, text.length()) > MAX_CODE_POINTS ? out + "..." : out.toString();
    }
}
