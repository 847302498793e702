package dev.ticketlock.standalone.raft;

import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.CommandCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * One entry of the Raft log. Without commands it is a tick, which only moves time on.
 *
 * @param term the term for which the entry was prepared, and in which alone its clock reading means anything
 */
record Entry(long term, long clockNanos, List<Command> commands) {
    /** An entry takes no further command once it is this long. */
    static final int FULL_BYTES = RaftTuning.MAX_TRANSFER_BYTES / 4;

    private static final int VERSION = 1;

    /** The stored form of an entry with as many commands as fit, which are removed from the queue. */
    static byte[] pack(long term, long clockNanos, Queue<Command> commands) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeByte(VERSION);
        out.writeLong(term);
        out.writeLong(clockNanos);
        while (out.size() < FULL_BYTES && !commands.isEmpty()) {
            CommandCodec.write(commands.remove(), out);
        }
        return bytes.toByteArray();
    }

    static Entry unpack(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new IOException("a log entry has format " + version + ", and this release reads " + VERSION);
        }
        long term = in.readLong();
        long clockNanos = in.readLong();
        List<Command> commands = new ArrayList<>();
        while (in.available() > 0) {
            commands.add(CommandCodec.read(in));
        }
        return new Entry(term, clockNanos, commands);
    }
}
