package dev.ticketlock.server.front;

import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Reply;
import io.netty.util.collection.LongObjectHashMap;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Routes requests from all connections to the log, and replies back. It runs on one event loop, so it needs no locks,
 * and on a single node a request reaches the table with no hand-off between threads.
 */
public final class Front implements CommandLog.Listener {
    static final int READ_BUFFER_BYTES = 4096;

    /** Beyond this, in all connections together, one whose socket is full is dropped at once. */
    private static final long MAX_UNSENT_BYTES = 32L << 20;

    /** Beyond this many sockets that are saying goodbye, a refused one gets no explanation. */
    private static final int MAX_CLOSING = 1000;

    final FrontSettings settings;
    final Admission admission;
    final Counters counters = new Counters();
    final SecureRandom random = new SecureRandom();

    /** Shared by all connections, so that an idle one holds no buffer. One read, after what the last left over. */
    final ByteBuffer input = ByteBuffer.allocate(2 * READ_BUFFER_BYTES);

    final ByteBuffer frame = ByteBuffer.allocate(Protocol.MAX_FRAME_BYTES);
    long unsentBytes;

    private final CommandLog log;
    private final Executor loop;
    private final LongObjectHashMap<Connection> serving = new LongObjectHashMap<>();
    private final Set<Connection> closing = new HashSet<>();
    private final ArrayDeque<Connection> unflushed = new ArrayDeque<>();
    private List<Command> pending = new ArrayList<>();
    private List<Command> appending = new ArrayList<>();
    private Role role = Role.NO_LEADER;
    private boolean settling;

    Front(FrontSettings settings, CommandLog log, Executor loop) {
        this.settings = settings;
        this.log = log;
        this.loop = loop;
        this.admission = new Admission(settings.limits());
    }

    public int connections() {
        return serving.size();
    }

    public int acquiresInProgress() {
        return admission.acquiresInProgress();
    }

    /** The client's address, or null if it is no longer connected. */
    public @Nullable String addressOf(long connection) {
        Connection found = serving.get(connection);
        return found == null ? null : found.address();
    }

    /** Appends a command of the server's own. */
    public void execute(Command command) {
        pending.add(command);
        settle();
    }

    @Override
    public void deliver(List<Reply> replies) {
        for (Reply reply : replies) {
            Connection connection = serving.get(reply.request().connection());
            if (connection != null) {
                connection.deliver(reply);
            } else if (reply.outcome() == Reply.Outcome.GRANTED) {
                takeBack(reply);
            }
        }
        // Replies to a read go out when all that the socket holds has been read.
        if (appending.isEmpty()) {
            settle();
        }
    }

    @Override
    public void roleChanged(Role next) {
        boolean stoppedServing = role.serving() && !next.serving();
        role = next;
        if (stoppedServing) {
            List.copyOf(serving.values()).forEach(Connection::close);
            settle();
        }
    }

    Role role() {
        return role;
    }

    long newConnectionId() {
        long id;
        do {
            id = random.nextLong();
        } while (id == Command.NO_CONNECTION || serving.containsKey(id));
        return id;
    }

    void accepted(Connection connection) {
        boolean hasRoom = serving.size() < settings.limits().connections();
        if (hasRoom) {
            serving.put(connection.id(), connection);
        } else {
            counters.count(Counters.Event.TOO_MANY_CONNECTIONS);
        }
        if (hasRoom || closing.size() < MAX_CLOSING) {
            connection.start(hasRoom);
        } else {
            connection.abort();
        }
    }

    void disconnected(Connection connection, boolean mayHaveWaiters) {
        serving.remove(connection.id());
        closing.add(connection);
        if (mayHaveWaiters) {
            pending.add(new Command.Disconnect(connection.id()));
        }
    }

    void gone(Connection connection) {
        closing.remove(connection);
    }

    void submit(Command.Request request) {
        if (request instanceof Command.Withdraw withdraw && withdraw.target() != withdraw.connection()) {
            // The acquire may still be on its way, and must not arrive after its withdrawal.
            Connection target = serving.get(withdraw.target());
            if (target != null) {
                target.abort();
            }
        }
        pending.add(request);
    }

    /** Releases a grant that its client will never hear of. */
    void takeBack(Reply grant) {
        pending.add(Command.Release.byServer(grant.token(), ((Command.Acquire) grant.request()).key()));
    }

    /** A grant goes out first: its key is idle until the next holder hears of it. */
    void flushLater(Connection connection, boolean hasGrant) {
        if (hasGrant) {
            unflushed.addFirst(connection);
        } else {
            unflushed.addLast(connection);
        }
    }

    boolean hasTooMuchUnsent() {
        return unsentBytes > MAX_UNSENT_BYTES;
    }

    /** Gives the log what has been read. Its replies can add commands, which the outermost call appends in turn. */
    void appendPending() {
        while (appending.isEmpty() && !pending.isEmpty()) {
            List<Command> batch = pending;
            pending = appending;
            appending = batch;
            try {
                log.append(batch);
            } finally {
                batch.clear();
            }
        }
    }

    /** Ends each event: nothing is left pending or unflushed. */
    void settle() {
        if (settling) {
            return;
        }
        settling = true;
        try {
            appendPending();
            for (Connection next = unflushed.poll(); next != null; next = unflushed.poll()) {
                next.flush();
                appendPending();
            }
        } finally {
            settling = false;
        }
    }

    /** For callbacks that may come in the middle of any event, or outside all of them. */
    void settleSoon() {
        if (pending.size() == 1) {
            loop.execute(this::settle);
        }
    }

    void checkDeadlines() {
        everyConnection().forEach(Connection::checkDeadlines);
        settle();
    }

    /** Sends what is queued and closes every connection. Their waiters are gone, and their grants stay. */
    void closeAll() {
        settle();
        everyConnection().forEach(Connection::abort);
        settle();
    }

    private List<Connection> everyConnection() {
        List<Connection> all = new ArrayList<>(serving.values());
        all.addAll(closing);
        return all;
    }
}
