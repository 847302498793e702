package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Address;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls one member, from any thread. It keeps one link between calls, and logs each outage once. */
final class PeerClient {
    static final Duration WARM_PERIOD = Duration.ofSeconds(1);
    private static final Logger log = LoggerFactory.getLogger(PeerClient.class);
    // Shorter than the other end's patience, so that a kept link has not been closed for idleness.
    private static final Duration KEEP_IDLE = PeerListener.IDLE_TIMEOUT.dividedBy(3);

    private final MemberId member;
    private final Address address;
    private final PeerSockets sockets;
    private final AtomicReference<@Nullable PeerLink> idle = new AtomicReference<>();
    private final AtomicBoolean failing = new AtomicBoolean();
    private volatile long lastCallNanos = System.nanoTime() - WARM_PERIOD.toNanos();

    PeerClient(MemberId member, Address address, PeerSockets sockets) {
        this.member = member;
        this.address = address;
        this.sockets = sockets;
    }

    Address address() {
        return address;
    }

    /** Keeps a link open while nothing else does: a first TLS handshake can take longer than a candidate waits. */
    void keepWarm() {
        if (System.nanoTime() - lastCallNanos >= WARM_PERIOD.toNanos()) {
            try {
                call(PeerMessage.ofText(PeerMessage.Kind.PING, ""), WARM_PERIOD.multipliedBy(2));
            } catch (IOException e) {
                log.debug("Member {} does not answer: {}", member.name(), PeerSockets.explain(e));
            }
        }
    }

    PeerMessage call(PeerMessage request, Duration timeout) throws IOException {
        lastCallNanos = System.nanoTime();
        PeerLink link = idle.getAndSet(null);
        try {
            if (link == null || !link.isOpen()) {
                link = sockets.dial(address);
            }
            if (!link.remote().id().equals(member)) {
                throw new IOException(link.remote().id() + " answers there, not " + member);
            }
            PeerMessage answer = link.call(request, timeout);
            keep(link);
            return answer;
        } catch (IOException e) {
            if (link != null) {
                link.close();
            }
            if (!Thread.currentThread().isInterrupted() && failing.compareAndSet(false, true)) {
                log.warn("Cannot reach member {} at {}: {}", member.name(), address, PeerSockets.explain(e));
            }
            throw e;
        }
    }

    private void keep(PeerLink link) {
        link.allow(KEEP_IDLE);
        if (!idle.compareAndSet(null, link)) {
            link.close();
        }
        if (failing.compareAndSet(true, false)) {
            log.info("Member {} answers again", member.name());
        }
    }
}
