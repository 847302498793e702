package dev.ticketlock.standalone.raft;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * What a member knows of itself apart from Ratis's files, and by which it can tell that those have lost something.
 *
 * @param stored how far those files are known to have come
 */
record MemberFile(MemberId id, Founders founders, Stored stored) {
    private static final int VERSION = 1;

    /** A term that was on disk, and an index that was both committed and on disk. Neither may ever fall. */
    record Stored(long term, long index) {
        /** Ratis has not yet made its files. */
        static final Stored NOTHING = new Stored(-1, -1);
    }

    byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeByte(VERSION);
        out.writeUTF(id.toString());
        out.writeUTF(founders.toString());
        out.writeLong(stored.term());
        out.writeLong(stored.index());
        out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
        return bytes.toByteArray();
    }

    static MemberFile parse(byte[] bytes) throws IOException {
        int length = bytes.length - Integer.BYTES;
        if (length <= 0 || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)) {
            throw new IOException("the member file does not match its checksum");
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new IOException("the member file has format " + version + ", and this release reads " + VERSION);
        }
        return new MemberFile(
                MemberId.parse(in.readUTF()), Founders.parse(in.readUTF()), new Stored(in.readLong(), in.readLong()));
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
