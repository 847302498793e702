package dev.ticketlock.server.table;

import dev.ticketlock.server.table.Claim.Grant;
import dev.ticketlock.server.table.Claim.Waiter;
import dev.ticketlock.server.table.Command.Acquire;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A whole table as stored bytes. Tables that applied the same commands at the same times give the same bytes, whether
 * or not they passed through a snapshot. The file around it has the checksum.
 */
public final class TableSnapshot {
    private static final int VERSION = 1;

    private TableSnapshot() {}

    public static void write(LockTable table, DataOutput out) throws IOException {
        TableState state = table.state;
        out.writeByte(VERSION);
        out.writeLong(state.clock);
        out.writeLong(state.lastToken);
        out.writeLong(state.sequence);
        out.writeLong(state.quietUntil);
        CommandCodec.writeLimits(state.limits, out);
        out.writeBoolean(state.keyGate.closed);
        out.writeBoolean(state.waiterGate.closed);
        out.writeInt(state.leases.size());
        for (Grant grant : state.leases.grants()) {
            writeClaim(grant, out);
            out.writeLong(grant.token);
        }
        out.writeInt(table.waitingRequests());
        for (Waiter waiter : state.waiters.all()) {
            writeClaim(waiter, out);
            out.writeShort(waiter.reserved);
            out.writeLong(waiter.joined);
        }
    }

    public static LockTable read(DataInput in) throws IOException {
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new IOException("the lock table has format " + version + ", and this release reads " + VERSION);
        }
        TableState state = new TableState();
        state.clock = in.readLong();
        state.lastToken = in.readLong();
        state.sequence = in.readLong();
        state.quietUntil = in.readLong();
        state.limits = CommandCodec.readLimits(in);
        state.keyGate.closed = in.readBoolean();
        state.waiterGate.closed = in.readBoolean();
        for (int left = in.readInt(); left > 0; left--) {
            state.hold(new Grant(readAcquire(in), in.readLong(), in.readLong(), in.readLong()));
        }
        for (int left = in.readInt(); left > 0; left--) {
            Waiter waiter = new Waiter(readAcquire(in), in.readLong(), in.readLong());
            waiter.reserved = in.readUnsignedShort();
            state.occupy(waiter, waiter.reserved);
            state.waiters.add(waiter);
            state.waiters.joinQueue(waiter, in.readLong());
        }
        return new LockTable(state);
    }

    private static void writeClaim(Claim claim, DataOutput out) throws IOException {
        CommandCodec.write(claim.request, out);
        out.writeLong(claim.arrival);
        out.writeLong(claim.deadline);
    }

    private static Acquire readAcquire(DataInput in) throws IOException {
        if (CommandCodec.read(in) instanceof Acquire acquire) {
            return acquire;
        }
        throw new IOException("a stored lock has no acquire");
    }
}
