package dev.ticketlock.standalone.raft;

import dev.ticketlock.server.front.Wire;
import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.node.AdminAction;
import dev.ticketlock.standalone.node.DataDirectory;
import dev.ticketlock.standalone.node.NodeContext;
import dev.ticketlock.standalone.node.NodeMode;
import dev.ticketlock.standalone.node.Readiness;
import dev.ticketlock.standalone.raft.ClusterSettings.WhenEmpty;
import dev.ticketlock.standalone.raft.PeerMessage.Kind;
import dev.ticketlock.standalone.ticketing.TicketingWire;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server as one member of a cluster, from its enrolment to its stop. */
final class ClusterMember implements NodeMode, TableStateMachine.Observer {
    private static final Logger log = LoggerFactory.getLogger(ClusterMember.class);

    private final ClusterSettings settings;
    private final DataDirectory dataDirectory;
    private final MemberDirectory directory;
    private final Consumer<String> fatal;
    private final Replica replica = new Replica();
    private final Upkeep upkeep;
    private final RaftCommandLog commandLog;
    private final PeerSockets sockets;
    private final Enrolment enrolment;
    private final ClusterActions actions;

    private @Nullable PeerListener listener;
    private @Nullable Thread enrolling;
    private volatile @Nullable RaftMember raft;
    private volatile boolean closed;

    private ClusterMember(ClusterSettings settings, NodeContext context, DataDirectory dataDirectory) {
        this.settings = settings;
        this.dataDirectory = dataDirectory;
        this.directory = new MemberDirectory(dataDirectory, settings);
        this.fatal = context.fatal();
        this.upkeep = new Upkeep(this::failed);
        this.commandLog = new RaftCommandLog(
                replica, context.tokenFloor(), System::nanoTime, upkeep.slowWork(), upkeep::reviewSoon);
        this.sockets = new PeerSockets(settings.peerTls(), this::greeting);
        this.enrolment = new Enrolment(settings, directory.id(), sockets);
        this.actions = new ClusterActions(replica, () -> running().membership());
    }

    /** A member with a past has checked it on return. One without enrols meanwhile, and reports a refusal as fatal. */
    static ClusterMember open(ClusterSettings settings, NodeContext context) {
        DataDirectory dataDirectory = DataDirectory.open(context.dataDir(), "cluster");
        Runnable undo = dataDirectory::close;
        try {
            ClusterMember member = new ClusterMember(settings, context, dataDirectory);
            undo = member::close;
            member.start();
            member.registerMeters(context.meters());
            return member;
        } catch (RuntimeException e) {
            undo.run();
            throw e;
        }
    }

    private synchronized void start() {
        listener = PeerListener.open(settings.peerListen(), sockets, this::answer);
        if (directory.founders().isKnown()) {
            startRaft();
        } else {
            enrolling = Threads.start("enrolment", this::enrol);
        }
    }

    private void enrol() {
        try {
            enrolled(enrolment.await());
        } catch (OperatorException e) {
            failed(String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            log.debug("Stopped before enrolment");
        }
    }

    private synchronized void enrolled(Founders founders) {
        if (!closed) {
            directory.record(founders);
            log.info(
                    settings.whenEmpty() == WhenEmpty.FOUND
                            ? "First start: founded a new cluster"
                            : "Found the cluster. This node takes part after `member add`");
            startRaft();
        }
    }

    private void startRaft() {
        RaftMember started =
                RaftMember.start(settings, directory, sockets, new TableStateMachine(replica, this), commandLog);
        raft = started;
        log.info(
                "Member {} of the cluster with identity {}",
                settings.name(),
                directory.founders().identityInHex());
        upkeep.start(started, commandLog, directory, settings.snapshotBytes());
    }

    private RaftMember running() {
        RaftMember started = raft;
        if (started == null) {
            throw new OperatorException(settings.name() + " does not belong to a running cluster yet");
        }
        return started;
    }

    private Greeting greeting() {
        return new Greeting(
                directory.id(), settings.clientAddress(), settings.slot(), settings.founding(), directory.founders());
    }

    private PeerMessage answer(Greeting caller, PeerMessage request) {
        RaftMember started = raft;
        if (started == null) {
            return PeerMessage.ofText(Kind.REFUSAL, "it is still starting");
        }
        if (caller.founders().equals(directory.founders())) {
            started.node().heardFrom(caller);
        } else if (request.kind() != Kind.LIST_MEMBERS) {
            return PeerMessage.ofText(Kind.REFUSAL, "it belongs to another cluster");
        }
        return started.service().answer(request);
    }

    @Override
    public void committed(long term, List<Reply> replies) {
        commandLog.committed(term, replies);
    }

    @Override
    public void leadershipChanged() {
        upkeep.reviewSoon();
    }

    @Override
    public void failed(String reason) {
        if (!closed) {
            fatal.accept(reason);
        }
    }

    @Override
    public CommandLog log() {
        return commandLog;
    }

    @Override
    public Readiness readiness() {
        RaftMember started = raft;
        if (started == null) {
            return Readiness.notReady("waiting for the other members: " + enrolment.obstacle());
        }
        return commandLog.role().serving()
                ? Readiness.ready("leading")
                : started.view().readinessAsFollower();
    }

    @Override
    public Map<String, Object> status() {
        Founders founders = directory.founders();
        Map<String, Object> status = new LinkedHashMap<>();
        status.put("mode", "cluster");
        status.put("nodeId", settings.name());
        status.put("pid", ProcessHandle.current().pid());
        status.put("identity", founders.isKnown() ? founders.identityInHex() : "");
        status.put("role", settings.whenEmpty() == WhenEmpty.FOUND ? "founding" : "joining");
        status.put("leader", "");
        RaftMember started = raft;
        if (started != null) {
            started.view().describe(status);
        }
        return status;
    }

    @Override
    public Map<String, AdminAction> actions() {
        return actions.byName();
    }

    @Override
    public Wire ticketingWire() {
        if (settings.slot() == Role.NO_SLOT) {
            throw new OperatorException("On a cluster member, --ticketing-listen needs --ticketing-slot: this node's"
                    + " place, from 0, in the list of addresses that those clients are given");
        }
        return TicketingWire.cluster(settings.slot(), () -> {
            Founders founders = directory.founders();
            return founders.isKnown() ? founders.identity() : null;
        });
    }

    private void registerMeters(MeterRegistry meters) {
        gauge(
                meters,
                "leader",
                "1 while this member serves clients",
                any -> commandLog.role().serving() ? 1 : 0);
        gauge(meters, "term", "Rises with each election", ClusterView::term);
        gauge(meters, "lag", "Committed log entries not yet applied here", ClusterView::lag);
        gauge(meters, "members", "Voting members", view -> view.members().size());
    }

    private void gauge(MeterRegistry meters, String name, String meaning, ToLongFunction<ClusterView> value) {
        Gauge.builder("ticketlock.cluster." + name, () -> {
                    RaftMember started = raft;
                    return started == null ? 0 : value.applyAsLong(started.view());
                })
                .description(meaning)
                .register(meters);
    }

    @Override
    public void drain() {
        RaftMember started = raft;
        if (started != null && started.node().ledTerm().isPresent()) {
            try {
                started.membership().handOver();
            } catch (OperatorException e) {
                log.warn("Stopping without a successor: {}", e.getMessage());
            }
        }
        // Never resumed: a member that is stopping does not serve again, even if it is elected.
        commandLog.suspend();
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (enrolling != null) {
            enrolling.interrupt();
        }
        if (listener != null) {
            listener.close();
        }
        actions.close();
        sockets.close();
        upkeep.close();
        RaftMember started = raft;
        try (dataDirectory) {
            if (started != null) {
                try (RaftNode node = started.node()) {
                    directory.record(node.stored());
                }
            }
        }
    }
}
