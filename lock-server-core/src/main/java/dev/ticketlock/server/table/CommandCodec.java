package dev.ticketlock.server.table;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.table.Command.Acquire;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Commands as stored bytes. A change here needs a new version of the log entry and of {@link TableSnapshot}. */
public final class CommandCodec {
    private CommandCodec() {}

    public static void write(Command command, DataOutput out) throws IOException {
        if (command instanceof Acquire acquire) {
            writeRequest('A', acquire, out);
            out.writeByte(acquire.waitSeconds());
            out.writeByte(acquire.leaseSeconds());
            writeKey(acquire.key(), out);
            writeSet(acquire.set(), out);
        } else if (command instanceof Command.Release release) {
            writeRequest('R', release, out);
            out.writeLong(release.token());
            writeKey(release.key(), out);
            writeSet(release.set(), out);
        } else if (command instanceof Command.Probe probe) {
            writeRequest('P', probe, out);
        } else if (command instanceof Command.Withdraw withdraw) {
            writeTagged('W', withdraw.connection(), out);
            out.writeLong(withdraw.target());
            out.writeLong(withdraw.owner());
            writeKey(withdraw.key(), out);
        } else if (command instanceof Command.Disconnect disconnect) {
            writeTagged('d', disconnect.connection(), out);
        } else if (command instanceof Command.RaiseTokens raise) {
            writeTagged('t', raise.floor(), out);
        } else if (command instanceof Command.Quiet quiet) {
            writeTagged('q', quiet.nanos(), out);
        } else if (command instanceof Command.Configure configure) {
            out.writeByte('c');
            writeLimits(configure.limits(), out);
        } else if (command instanceof Command.DropWaiters) {
            out.writeByte('w');
        } else {
            throw new IllegalArgumentException("No stored form for " + command.getClass());
        }
    }

    public static Command read(DataInput in) throws IOException {
        int tag = in.readUnsignedByte();
        return switch (tag) {
            case 'A' ->
                new Acquire(
                        in.readLong(),
                        in.readLong(),
                        in.readUnsignedByte(),
                        in.readUnsignedByte(),
                        readKey(in),
                        readSet(in));
            case 'R' -> new Command.Release(in.readLong(), in.readLong(), in.readLong(), readKey(in), readSet(in));
            case 'P' -> new Command.Probe(in.readLong(), in.readLong());
            case 'W' -> new Command.Withdraw(in.readLong(), in.readLong(), in.readLong(), readKey(in));
            case 'd' -> new Command.Disconnect(in.readLong());
            case 't' -> new Command.RaiseTokens(in.readLong());
            case 'q' -> new Command.Quiet(in.readLong());
            case 'c' -> new Command.Configure(readLimits(in));
            case 'w' -> new Command.DropWaiters();
            default -> throw new IOException("unknown command " + tag);
        };
    }

    static void writeLimits(TableLimits limits, DataOutput out) throws IOException {
        out.writeInt(limits.keys());
        out.writeInt(limits.waiters());
        out.writeInt(limits.waitersPerKey());
    }

    static TableLimits readLimits(DataInput in) throws IOException {
        return new TableLimits(in.readInt(), in.readInt(), in.readInt());
    }

    private static void writeRequest(char tag, Command.Request request, DataOutput out) throws IOException {
        writeTagged(tag, request.connection(), out);
        out.writeLong(request.id());
    }

    private static void writeTagged(char tag, long value, DataOutput out) throws IOException {
        out.writeByte(tag);
        out.writeLong(value);
    }

    private static void writeKey(LockKey key, DataOutput out) throws IOException {
        out.writeByte(key.length());
        out.write(key.toBytes());
    }

    private static LockKey readKey(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readUnsignedByte()];
        in.readFully(bytes);
        LockKey key = LockKey.read(ByteBuffer.wrap(bytes), 0, bytes.length);
        if (key == null) {
            throw new IOException("a stored key is invalid");
        }
        return key;
    }

    private static void writeSet(List<LockKey> set, DataOutput out) throws IOException {
        out.writeShort(set.size());
        for (LockKey key : set) {
            writeKey(key, out);
        }
    }

    private static List<LockKey> readSet(DataInput in) throws IOException {
        LockKey[] keys = new LockKey[in.readUnsignedShort()];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = readKey(in);
        }
        return List.of(keys);
    }
}
