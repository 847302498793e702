package dev.ticketlock.client;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.protocol.ReplyFrames;
import dev.ticketlock.protocol.RequestFrames;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;

/** An open connection: its buffers, and the requests that wait for an answer on it. Guarded by the session's lock. */
final class Connection {
    /** Room for the largest key set. */
    private static final int BUFFER_BYTES = 64 * 1024;

    /** More than a socket can hold, yet a bound on how long a flood of replies keeps the timers waiting. */
    private static final int MAX_READS_AT_ONCE = 256;

    final long openedAt;
    final Heartbeat heartbeat;

    /** By owner, in the order of sending. */
    final Map<Long, Acquire> acquires = new LinkedHashMap<>();

    final Map<Long, Acquire> withdrawals = new LinkedHashMap<>();

    private final Queue<Acquire> unsentWithdrawals = new ArrayDeque<>();
    private final Address server;
    private final long id;
    private final Transport transport;
    private final SelectionKey selection;
    private ByteBuffer in;
    private ByteBuffer out;
    private long bytesSent;
    private boolean stuck;

    Connection(Dial.Opened opened, Selector selector, long now) throws IOException {
        this.server = opened.server();
        this.id = opened.connectionId();
        this.transport = opened.transport();
        this.openedAt = now;
        this.heartbeat = new Heartbeat(now);
        this.in = transport.newBuffer(BUFFER_BYTES);
        this.out = transport.newBuffer(BUFFER_BYTES);
        this.selection = transport.socket.register(selector, SelectionKey.OP_READ);
    }

    Address server() {
        return server;
    }

    /** Whether the socket has refused output. Requests then wait where they can still move elsewhere. */
    boolean isStuck() {
        return stuck;
    }

    boolean hasRoom(int bytes) {
        return !stuck && out.remaining() >= bytes;
    }

    void append(Acquire acquire, long now) {
        acquire.carrier = this;
        acquire.outputOffset = bytesSent + out.position();
        acquire.writeTo(out, now);
        acquires.put(acquire.owner, acquire);
    }

    void append(Release release) {
        RequestFrames.release(out, release.token, release.request.wireKeys().get(0));
    }

    /** A stuck socket gets no probe, but its silence is counted all the same. */
    void probe(long now) {
        heartbeat.sent(now);
        if (hasRoom(Protocol.MAX_FRAME_BYTES)) {
            RequestFrames.probe(out, now);
        }
    }

    /** Takes on the withdrawal of an acquire that this connection, or one that is closed, carried. */
    void withdraw(Acquire acquire) {
        acquire.withdrawn = true;
        withdrawals.put(acquire.owner, acquire);
        unsentWithdrawals.add(acquire);
    }

    /** Says whether all of them fitted. */
    boolean appendWithdrawals() {
        while (!unsentWithdrawals.isEmpty() && hasRoom(Protocol.MAX_FRAME_BYTES)) {
            Acquire acquire = unsentWithdrawals.remove();
            long carrier = Objects.requireNonNull(acquire.carrier).id;
            RequestFrames.withdraw(
                    out, carrier, acquire.owner, acquire.request.wireKeys().get(0));
        }
        return unsentWithdrawals.isEmpty();
    }

    boolean mayHaveSent(Acquire acquire) {
        return bytesSent > acquire.outputOffset;
    }

    /** Writes what was appended, and says whether all of it has left. */
    boolean flush() throws IOException {
        if (out.position() == 0 && !stuck) {
            return true;
        }
        out.flip();
        boolean wasStuck = stuck;
        try {
            stuck = !transport.write(out);
        } finally {
            bytesSent += out.position();
            out.compact();
        }
        if (stuck || wasStuck) {
            selection.interestOps(SelectionKey.OP_READ | (transport.needsRoom ? SelectionKey.OP_WRITE : 0));
        }
        return !stuck;
    }

    /** Hands over every reply that has arrived, including those just before a failure. Says whether any bytes had. */
    boolean receive(ReplyFrames.Handler handler) throws IOException {
        boolean heard = false;
        boolean more = true;
        for (int reads = 0; more && reads < MAX_READS_AT_ONCE; reads++) {
            int before = in.position();
            try {
                transport.read(in);
            } finally {
                more = !in.hasRemaining();
                if (in.position() > before) {
                    heard = true;
                    heartbeat.heard();
                    parse(handler);
                }
            }
        }
        return heard;
    }

    private void parse(ReplyFrames.Handler handler) throws IOException {
        in.flip();
        try {
            boolean whole = true;
            while (whole) {
                whole = ReplyFrames.read(in, handler);
            }
        } finally {
            in.compact();
        }
    }

    /** Tickets may refer to this object for long, so it lets go of all that is large. */
    void close() {
        transport.close();
        acquires.clear();
        withdrawals.clear();
        unsentWithdrawals.clear();
        in = ByteBuffer.allocate(0);
        out = in;
    }
}
