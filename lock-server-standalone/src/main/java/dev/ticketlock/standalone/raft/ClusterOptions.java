package dev.ticketlock.standalone.raft;

import static dev.ticketlock.standalone.config.Environment.describe;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.standalone.config.Converters;
import dev.ticketlock.standalone.config.Listening;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.config.PemFiles;
import dev.ticketlock.standalone.node.NodeContext;
import dev.ticketlock.standalone.node.NodeMode;
import dev.ticketlock.standalone.raft.ClusterSettings.WhenEmpty;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options that make {@code serve} a cluster member. */
public final class ClusterOptions {
    private static final int MAX_SLOT = 4;

    @Option(
            names = "--node-id",
            paramLabel = "ID",
            description = "This member's id. Makes the server a cluster member.")
    private @Nullable String nodeId;

    @Option(
            names = "--peers",
            paramLabel = "ID=HOST:PORT,...",
            description =
                    "Where this node dials each member, itself included. Default port: " + Peer.DEFAULT_PORT + ".")
    private @Nullable String peers;

    @Option(
            names = "--peer-listen",
            paramLabel = "HOST:PORT",
            converter = PeerAddress.class,
            description = "Where to listen for members. Default: this node's address in --peers.")
    private @Nullable Address peerListen;

    @Option(
            names = "--advertise",
            paramLabel = "HOST:PORT",
            description = "Where clients are sent while this node leads. Default: --listen, with this node's host in"
                    + " --peers in place of 0.0.0.0.")
    private @Nullable Address advertise;

    @Option(names = "--first-start", description = "Found a cluster if no member has one. Harmless on later starts.")
    private boolean firstStart;

    @Option(names = "--join", description = "Start empty and wait for `member add`. Harmless on later starts.")
    private boolean join;

    @Option(names = "--peer-tls-cert", paramLabel = "FILE", description = "This member's PEM certificate chain.")
    private @Nullable Path certificate;

    @Option(names = "--peer-tls-key", paramLabel = "FILE", description = "Its PEM private key.")
    private @Nullable Path key;

    @Option(
            names = "--peer-tls-ca",
            paramLabel = "FILE",
            description = "The authority that signs members, and only them.")
    private @Nullable Path authority;

    @Option(
            names = "--ticketing-slot",
            paramLabel = "N",
            description = "This node's place, from 0, in the address list of the second wire's clients.")
    private @Nullable Integer slot;

    @Option(
            names = "--snapshot-bytes",
            paramLabel = "N",
            description = "Take a snapshot and purge the log after this much of it. Default: 16777216.")
    private long snapshotBytes = 16 << 20;

    @Option(
            names = "--election-timeout-ms",
            paramLabel = "N",
            description = "A follower stands for election after N to 2N ms of silence. Default: 400.")
    private int electionTimeoutMillis = 400;

    @Option(names = "--end-with-process", hidden = true)
    private @Nullable Long parentPid;

    static final class PeerAddress implements ITypeConverter<Address> {
        @Override
        public Address convert(String text) {
            return Converters.address(text, Peer.DEFAULT_PORT);
        }
    }

    /** Any sign of a cluster counts: a member that ran alone by mistake would grant what the others have granted. */
    public boolean isMember() {
        return firstStart
                || join
                || Stream.of(nodeId, peers, peerListen, advertise, certificate, key, authority, slot)
                        .anyMatch(Objects::nonNull);
    }

    /**
     * Starts the member.
     *
     * @throws OperatorException if an option is wrong, or the data directory cannot be used
     */
    public NodeMode open(NodeContext context) {
        if (parentPid != null) {
            endWith(parentPid, context);
        }
        return ClusterMember.open(settings(context), context);
    }

    /** So that no member outlives a {@code dev-cluster} that was killed. */
    @SuppressWarnings("FutureReturnValueIgnored") // The action ends the process.
    private static void endWith(long pid, NodeContext context) {
        String reason = "The dev-cluster that this member belongs to has ended";
        ProcessHandle.of(pid)
                .orElseThrow(() -> new OperatorException(reason))
                .onExit()
                .thenRun(() -> context.fatal().accept(reason));
    }

    ClusterSettings settings(NodeContext context) {
        if (nodeId == null || peers == null) {
            throw new OperatorException(
                    "A cluster member needs both " + describe("--node-id") + " and " + describe("--peers"));
        }
        String name = Peer.parseName(nodeId);
        SortedMap<String, Address> members = parsePeers(peers);
        Address own = members.get(name);
        if (own == null) {
            throw new OperatorException(describe("--peers") + " must include this node, " + name);
        }
        Supplier<SSLContext> tls = peerTls();
        return new ClusterSettings(
                name,
                members,
                listenAddress(own, tls != null || context.insecure()),
                tls,
                clientAddress(context.listen(), own),
                slot == null ? Role.NO_SLOT : Converters.inRange("--ticketing-slot", slot.intValue(), 0, MAX_SLOT),
                whenEmpty(members.size()),
                Converters.inRange("--snapshot-bytes", snapshotBytes, 16L << 10, 1L << 30),
                Duration.ofMillis(Converters.inRange("--election-timeout-ms", electionTimeoutMillis, 100, 10_000)));
    }

    private static SortedMap<String, Address> parsePeers(String list) {
        SortedMap<String, Address> members = new TreeMap<>();
        Stream.of(list.split("[,\\n]"))
                .filter(item -> !item.isBlank())
                .map(Peer::parse)
                .forEach(peer -> {
                    if (members.containsValue(peer.address()) || members.put(peer.name(), peer.address()) != null) {
                        throw new OperatorException(describe("--peers") + " repeats the id or the address of " + peer);
                    }
                });
        return members;
    }

    private @Nullable Supplier<SSLContext> peerTls() {
        if (certificate == null && key == null && authority == null) {
            return null;
        }
        if (certificate == null || key == null || authority == null) {
            throw new OperatorException(
                    "Mutual TLS between members needs all of --peer-tls-cert, --peer-tls-key and --peer-tls-ca");
        }
        return new PemFiles(certificate, key, authority)::context;
    }

    private InetSocketAddress listenAddress(Address own, boolean beyondLoopbackAllowed) {
        Address address = peerListen == null ? own : peerListen;
        InetSocketAddress resolved = Listening.resolve(peerListen == null ? "--peers" : "--peer-listen", address);
        Converters.inRange("--peer-listen", address.port(), 1, 65_535);
        if (!beyondLoopbackAllowed && !resolved.getAddress().isLoopbackAddress()) {
            throw new OperatorException("The peer port " + address + " can be reached from other machines, and has no"
                    + " mutual TLS. Give --peer-tls-cert, --peer-tls-key and --peer-tls-ca, or accept the risk with"
                    + " --insecure");
        }
        return resolved;
    }

    private Address clientAddress(Address listen, Address own) {
        Address address = advertise;
        if (address == null) {
            boolean everywhere =
                    Listening.resolve("--listen", listen).getAddress().isAnyLocalAddress();
            address = everywhere ? new Address(own.host(), listen.port()) : listen;
        }
        if (address.port() == 0) {
            throw new OperatorException("Clients cannot be sent to port 0: give --listen or --advertise a fixed port");
        }
        if (address.host().equals("0.0.0.0") || address.host().equals("::")) {
            throw new OperatorException("Clients cannot be sent to " + address.host() + ": give "
                    + describe("--advertise") + " a host that they can reach");
        }
        return address;
    }

    private WhenEmpty whenEmpty(int members) {
        if (firstStart && join) {
            throw new OperatorException(
                    "Give " + describe("--first-start") + " or " + describe("--join") + ", not both");
        }
        if (join && members < 2) {
            throw new OperatorException("With --join, " + describe("--peers") + " must also name a running member");
        }
        return firstStart ? WhenEmpty.FOUND : join ? WhenEmpty.JOIN : WhenEmpty.REFUSE;
    }
}
