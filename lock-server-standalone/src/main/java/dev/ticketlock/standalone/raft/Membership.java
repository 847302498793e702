package dev.ticketlock.standalone.raft;

import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.raft.PeerMessage.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes the members or the leader. Any member takes a request and passes it to the leader. Every method blocks. */
final class Membership {
    static final Duration CHANGE_TIMEOUT = Duration.ofSeconds(90);
    private static final Logger log = LoggerFactory.getLogger(Membership.class);
    private static final Duration TRANSFER_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration LEADER_WAIT = Duration.ofSeconds(10);
    private static final Duration LEADER_POLL = Duration.ofMillis(25);
    private static final int MIN_MEMBERS = 2;
    private static final int MAX_MEMBERS = 7;

    private final RaftNode node;
    private final ClusterView view;
    private final RaftCommandLog commandLog;
    private final RaftTransport transport;
    private final PeerSockets sockets;
    private final Founders founders;

    Membership(
            RaftNode node,
            ClusterView view,
            RaftCommandLog commandLog,
            RaftTransport transport,
            PeerSockets sockets,
            Founders founders) {
        this.node = node;
        this.view = view;
        this.commandLog = commandLog;
        this.transport = transport;
        this.sockets = sockets;
        this.founders = founders;
    }

    /**
     * Has the leader do it, and returns what happened in words. Repeating a request is harmless.
     *
     * @throws OperatorException if it was refused, or its outcome is unknown
     */
    String perform(Kind request, String argument) {
        long deadline = System.nanoTime() + LEADER_WAIT.toNanos();
        String obstacle = "no leader is known";
        do {
            if (node.ledTerm().isPresent()) {
                return performAsLeader(request, argument);
            }
            Optional<RaftPeerId> leader = view.leader().filter(id -> !id.equals(view.self()));
            try {
                if (leader.isPresent()) {
                    return forward(leader.get(), PeerMessage.ofText(request, argument));
                }
            } catch (IOException e) {
                obstacle = "cannot reach the leader: " + PeerSockets.explain(e);
            }
            LockSupport.parkNanos(LEADER_POLL.toNanos());
        } while (System.nanoTime() - deadline < 0 && node.isRunning());
        throw new OperatorException("This needs a leader, and so a majority of the members, but " + obstacle);
    }

    private String forward(RaftPeerId leader, PeerMessage request) throws IOException {
        PeerMessage answer = transport.client(leader).call(request, CHANGE_TIMEOUT.plus(LEADER_WAIT));
        if (answer.kind() != Kind.ANSWER) {
            throw new OperatorException(answer.text());
        }
        return answer.text();
    }

    private String performAsLeader(Kind request, String argument) {
        return switch (request) {
            case LIST_MEMBERS ->
                view.members().stream()
                        .map(peer -> ClusterView.nameOf(peer.getId()))
                        .collect(Collectors.joining(","));
            case ADD_MEMBER -> add(Peer.parse(argument));
            case REMOVE_MEMBER -> remove(Peer.parseName(argument));
            case TRANSFER_LEADERSHIP -> argument.isBlank() ? handOver() : handOver(Peer.parseName(argument));
            default -> throw new OperatorException(request + " is not a request");
        };
    }

    private String add(Peer newcomer) {
        MemberId id = identify(newcomer);
        List<RaftPeer> members = view.members();
        Optional<RaftPeer> namesake = view.member(newcomer.name());
        if (namesake.isPresent()) {
            if (namesake.get().getId().equals(id.raftId())) {
                return newcomer.name() + " is already a member";
            }
            throw new OperatorException("Another " + newcomer.name() + " is a member: remove that one first");
        }
        if (members.size() >= MAX_MEMBERS) {
            throw new OperatorException("A cluster has at most " + MAX_MEMBERS + " members");
        }
        List<RaftPeer> grown = new ArrayList<>(members);
        grown.add(id.at(newcomer.address()));
        await("Adding " + newcomer.name(), () -> node.changeMembers(members, grown));
        return done("Added " + newcomer.name() + ": the cluster has " + grown.size() + " members");
    }

    /** Waits a little, as the node may have been started a moment ago. */
    private MemberId identify(Peer newcomer) {
        long deadline = System.nanoTime() + LEADER_WAIT.toNanos();
        String obstacle;
        do {
            try (PeerLink link = sockets.dial(newcomer.address())) {
                Greeting greeting = link.remote();
                if (!greeting.id().name().equals(newcomer.name())) {
                    throw new OperatorException("The node at " + newcomer.address() + " is "
                            + greeting.id().name() + ", not " + newcomer.name());
                }
                if (greeting.founders().equals(founders)) {
                    return greeting.id();
                }
                obstacle = "it has not joined this cluster";
            } catch (IOException e) {
                obstacle = PeerSockets.explain(e);
            }
            LockSupport.parkNanos(LEADER_POLL.toNanos());
        } while (System.nanoTime() - deadline < 0);
        throw new OperatorException(
                "Cannot add " + newcomer + ": " + obstacle + ". Start it first, on an empty directory, with --join");
    }

    private String remove(String name) {
        List<RaftPeer> members = view.members();
        Optional<RaftPeer> leaving = view.member(name);
        if (leaving.isEmpty()) {
            return name + " is not a member";
        }
        List<RaftPeer> rest =
                members.stream().filter(peer -> !peer.equals(leaving.get())).toList();
        if (rest.size() < MIN_MEMBERS) {
            throw new OperatorException("A cluster needs at least " + MIN_MEMBERS + " members: add one first");
        }
        List<RaftPeerId> live = liveFollowers().toList();
        long staying = rest.stream()
                .filter(peer -> peer.getId().equals(view.self()) || live.contains(peer.getId()))
                .count();
        if (staying <= rest.size() / 2) {
            throw new OperatorException("Removing " + name + " would stop the cluster: only " + staying
                    + " of the other " + rest.size() + " members can be reached. Remove a member that is down first");
        }
        if (leaving.get().getId().equals(view.self())) {
            handOver();
            return perform(Kind.REMOVE_MEMBER, name);
        }
        await("Removing " + name, () -> node.changeMembers(members, rest));
        return done("Removed " + name + ": the cluster has " + rest.size() + " members");
    }

    /** Makes the follower that is furthest ahead the leader. */
    String handOver() {
        return handOver(liveFollowers()
                .findFirst()
                .orElseThrow(() -> new OperatorException("No follower answers, so none can take over")));
    }

    private String handOver(String name) {
        RaftPeerId successor = view.member(name)
                .orElseThrow(() -> new OperatorException(name + " is not a member"))
                .getId();
        if (successor.equals(view.self())) {
            return name + " is the leader";
        }
        if (!view.recentFollowers().contains(successor) || !answersNow(successor)) {
            throw new OperatorException(name + " does not answer, so it cannot take over");
        }
        return handOver(successor);
    }

    private String handOver(RaftPeerId successor) {
        String name = ClusterView.nameOf(successor);
        commandLog.suspend();
        try {
            awaitSuccession(successor);
        } catch (IOException e) {
            throw OperatorException.of("Cannot hand over to " + name, e);
        } finally {
            commandLog.resume();
        }
        return done(name + " is the leader");
    }

    /** Goes by who leads, not by Ratis's answer: the timer of an earlier transfer can fail a later one that works. */
    private void awaitSuccession(RaftPeerId successor) throws IOException {
        long deadline = System.nanoTime() + TRANSFER_TIMEOUT.toNanos();
        Future<?> attempt = node.transferLeadership(successor, TRANSFER_TIMEOUT);
        while (!view.leader().equals(Optional.of(successor))) {
            Duration left = Duration.ofNanos(deadline - System.nanoTime());
            if (left.toMillis() <= 0) {
                throw new OperatorException(ClusterView.nameOf(successor) + " has not taken over within "
                        + TRANSFER_TIMEOUT.toSeconds() + " s. See `status`");
            }
            if (attempt.isDone() && node.ledTerm().isPresent()) {
                attempt = node.transferLeadership(successor, left);
            }
            LockSupport.parkNanos(LEADER_POLL.toNanos());
        }
    }

    /** A follower that died a moment ago still looks recent, so each is also dialled. */
    private Stream<RaftPeerId> liveFollowers() {
        return view.recentFollowers().stream().filter(this::answersNow);
    }

    private boolean answersNow(RaftPeerId member) {
        try (PeerLink link = sockets.dial(transport.client(member).address())) {
            return link.remote().id().raftId().equals(member);
        } catch (IOException e) {
            return false;
        }
    }

    private static String done(String outcome) {
        log.info("{}", outcome);
        return outcome;
    }

    private static void await(String what, Callable<Future<?>> request) {
        try {
            request.call().get(CHANGE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new OperatorException(
                    what + " has not finished in " + CHANGE_TIMEOUT.toSeconds() + " s. See `status`", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OperatorException(what + " was interrupted. See `status`", e);
        } catch (Exception e) {
            Throwable cause = e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e;
            throw new OperatorException(what + " failed, and can be tried again: " + cause.getMessage(), e);
        }
    }
}
