package dev.ticketlock.testing;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Just enough ASN.1 for a certificate. A library would have to be declared by every user of this test jar. */
final class Der {
    private Der() {}

    static byte[] tagged(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (content.size() > 0xFF) {
            out.write(0x82);
            out.write(content.size() >> 8);
        } else if (content.size() > 0x7F) {
            out.write(0x81);
        }
        out.write(content.size());
        out.writeBytes(content.toByteArray());
        return out.toByteArray();
    }

    static byte[] sequence(byte[]... parts) {
        return tagged(0x30, parts);
    }

    static byte[] objectId(String hex) {
        return tagged(0x06, HexFormat.of().parseHex(hex));
    }
}
