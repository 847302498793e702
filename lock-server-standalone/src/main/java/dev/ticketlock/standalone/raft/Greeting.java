package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.standalone.config.OperatorException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * What each end of a connection between members says first.
 *
 * @param clientAddress where clients are sent while this node leads
 * @param slot this node's place in the address list of the second wire's clients
 * @param founding the sorted names with which this node may found a cluster, or empty if it may not
 * @param founders those of the cluster to which this node belongs
 */
record Greeting(MemberId id, Address clientAddress, int slot, String founding, Founders founders) {
    private static final int MAGIC = 0x544c5052;
    private static final int VERSION = 1;

    void writeTo(DataOutput out) throws IOException {
        out.writeInt(MAGIC);
        out.writeByte(VERSION);
        out.writeUTF(id.toString());
        out.writeUTF(clientAddress.toString());
        out.writeInt(slot);
        out.writeUTF(founding);
        out.writeUTF(founders.toString());
    }

    static Greeting readFrom(DataInput in) throws IOException {
        if (in.readInt() != MAGIC) {
            throw new IOException("that is not a member's peer port, or only one side uses TLS");
        }
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new IOException("it speaks version " + version + " of the peer protocol, and this node " + VERSION);
        }
        try {
            return new Greeting(
                    MemberId.parse(in.readUTF()),
                    Address.parse(in.readUTF(), 0),
                    in.readInt(),
                    in.readUTF(),
                    Founders.parse(in.readUTF()));
        } catch (IllegalArgumentException | OperatorException e) {
            throw new IOException("its greeting is malformed", e);
        }
    }
}
