package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Address;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;

/**
 * Who a member is to Raft: the operator's name for it, and a random number drawn for its data directory. A node that
 * has lost its directory is therefore a stranger, whose votes count for nothing, whatever options it starts with.
 */
record MemberId(String name, long incarnation) {
    private static final SecureRandom RANDOM = new SecureRandom();

    static MemberId fresh(String name) {
        return new MemberId(name, RANDOM.nextLong());
    }

    static MemberId parse(String text) {
        int split = text.indexOf('@');
        if (split < 0) {
            throw new IllegalArgumentException("A member's id lacks its incarnation");
        }
        return new MemberId(
                Peer.parseName(text.substring(0, split)), HexFormat.fromHexDigitsToLong(text.substring(split + 1)));
    }

    static MemberId of(RaftPeerId id) {
        return parse(id.toString());
    }

    RaftPeerId raftId() {
        return RaftPeerId.valueOf(toString());
    }

    RaftPeer at(Address address) {
        return RaftPeer.newBuilder()
                .setId(raftId())
                .setAddress(address.toString())
                .build();
    }

    @Override
    public String toString() {
        return name + "@" + HexFormat.of().toHexDigits(incarnation);
    }
}
