package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.raft.ClusterSettings.WhenEmpty;
import dev.ticketlock.standalone.raft.PeerMessage.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out to which cluster a node with an empty directory belongs. A cluster is founded only when every founder
 * answers and none belongs to one already, so the first-start option cannot make a wiped member start afresh while a
 * single other member remembers it.
 */
final class Enrolment {
    private static final Logger log = LoggerFactory.getLogger(Enrolment.class);
    private static final Duration RETRY = Duration.ofMillis(100);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(5);

    private final ClusterSettings settings;
    private final MemberId self;
    private final PeerSockets sockets;
    private volatile String obstacle = "the other members have not been asked yet";

    Enrolment(ClusterSettings settings, MemberId self, PeerSockets sockets) {
        this.settings = settings;
        this.self = self;
        this.sockets = sockets;
    }

    /** What this node is waiting for. */
    String obstacle() {
        return obstacle;
    }

    /**
     * Asks the other members until the answer is known.
     *
     * @throws OperatorException if this node must not take part
     */
    Founders await() throws InterruptedException {
        while (true) {
            List<String> obstacles = new ArrayList<>();
            Founders founders = askAll(obstacles);
            if (founders.isKnown()) {
                return founders;
            }
            String now = String.join("; ", obstacles);
            if (!now.equals(obstacle)) {
                obstacle = now;
                log.info("Waiting for the other members: {}", now);
            }
            Thread.sleep(RETRY.toMillis());
        }
    }

    private Founders askAll(List<String> obstacles) {
        List<MemberId> newcomers = new ArrayList<>(List.of(self));
        for (Map.Entry<String, Address> entry : settings.peers().entrySet()) {
            Peer peer = new Peer(entry.getKey(), entry.getValue());
            if (peer.name().equals(self.name())) {
                continue;
            }
            try (PeerLink link = sockets.dial(peer.address())) {
                Greeting other = link.remote();
                if (!other.id().name().equals(peer.name())) {
                    throw new OperatorException(
                            "--peers lists " + peer + ", but " + other.id().name() + " answers there");
                }
                if (other.founders().isKnown()) {
                    checkWelcome(link);
                    return other.founders();
                }
                checkFoundsWithUs(other);
                newcomers.add(other.id());
            } catch (IOException e) {
                obstacles.add(peer + ": " + PeerSockets.explain(e));
            }
        }
        return obstacles.isEmpty() ? new Founders(newcomers) : Founders.UNKNOWN;
    }

    private void checkFoundsWithUs(Greeting other) throws IOException {
        if (settings.whenEmpty() != WhenEmpty.FOUND) {
            throw new IOException("it belongs to no cluster yet");
        }
        if (other.founding().isEmpty()) {
            throw new IOException("it was not started with --first-start");
        }
        if (!other.founding().equals(settings.founding())) {
            throw new OperatorException(
                    "--peers names " + settings.founding() + " here, but " + Printable.of(other.founding()) + " on "
                            + other.id().name() + ": founders must name the same members");
        }
    }

    private void checkWelcome(PeerLink link) throws IOException {
        if (settings.whenEmpty() == WhenEmpty.FOUND) {
            if (!link.remote().founders().members().contains(self)) {
                throw lostDirectory(link.remote().id().name() + " already belongs to a cluster");
            }
            return;
        }
        PeerMessage members = link.call(PeerMessage.ofText(Kind.LIST_MEMBERS, ""), CALL_TIMEOUT);
        if (members.kind() != Kind.ANSWER) {
            throw new IOException(members.text());
        }
        if (Arrays.asList(members.text().split(",")).contains(self.name())) {
            throw lostDirectory("the cluster already has a member " + self.name());
        }
    }

    private OperatorException lostDirectory(String finding) {
        return new OperatorException(
                "The data directory is empty, but " + finding + ". " + MemberDirectory.howToReplace(self.name()));
    }
}
