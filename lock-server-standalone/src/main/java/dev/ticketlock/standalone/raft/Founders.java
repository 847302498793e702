package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Sha256;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.ratis.protocol.RaftGroupId;

/** The members with which a cluster began. They never change, so their hash is the cluster's identity. */
record Founders(List<MemberId> members) {
    /** Those of a node that belongs to no cluster yet. */
    static final Founders UNKNOWN = new Founders(List.of());

    Founders {
        members = members.stream().sorted(Comparator.comparing(MemberId::name)).toList();
    }

    static Founders parse(String text) {
        return text.isEmpty()
                ? UNKNOWN
                : new Founders(
                        Arrays.stream(text.split(",")).map(MemberId::parse).toList());
    }

    boolean isKnown() {
        return !members.isEmpty();
    }

    byte[] identity() {
        return Sha256.of(toString());
    }

    String identityInHex() {
        return HexFormat.of().formatHex(identity());
    }

    RaftGroupId groupId() {
        return RaftGroupId.valueOf(UUID.nameUUIDFromBytes(identity()));
    }

    @Override
    public String toString() {
        return members.stream().map(MemberId::toString).collect(Collectors.joining(","));
    }
}
