package dev.ticketlock.server.table;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** Tables and commands to their stored bytes and back. */
final class Stored {
    private Stored() {}

    static byte[] bytesOf(LockTable table) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        TableSnapshot.write(table, new DataOutputStream(out));
        return out.toByteArray();
    }

    static byte[] bytesOf(Command command) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        CommandCodec.write(command, new DataOutputStream(out));
        return out.toByteArray();
    }

    static LockTable table(byte[] bytes) throws IOException {
        return TableSnapshot.read(new DataInputStream(new ByteArrayInputStream(bytes)));
    }

    static Command command(byte[] bytes) throws IOException {
        return CommandCodec.read(new DataInputStream(new ByteArrayInputStream(bytes)));
    }
}
