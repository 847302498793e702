package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Address;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.SortedMap;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A member's options, checked.
 *
 * @param peers where this node dials each member, by name; it includes this node
 * @param clientAddress where clients are sent while this node leads
 */
record ClusterSettings(
        String name,
        SortedMap<String, Address> peers,
        InetSocketAddress peerListen,
        @Nullable Supplier<SSLContext> peerTls,
        Address clientAddress,
        int slot,
        WhenEmpty whenEmpty,
        long snapshotBytes,
        Duration electionTimeout) {

    /** What a node does whose directory belongs to no cluster. */
    enum WhenEmpty {
        REFUSE,
        FOUND,
        JOIN
    }

    /** The names with which this node may found a cluster, or empty. */
    String founding() {
        return whenEmpty == WhenEmpty.FOUND ? String.join(",", peers.keySet()) : "";
    }
}
