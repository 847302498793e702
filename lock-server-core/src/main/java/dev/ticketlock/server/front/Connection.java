package dev.ticketlock.server.front;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.server.log.Role;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.server.table.Reply.Outcome;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One client, from accept to close: its input, its deadlines and its back-pressure, whichever wire it speaks. */
final class Connection implements Session, Outbox.Listener {
    private static final long PROGRESS_NANOS = SECONDS.toNanos(Protocol.PROGRESS_TIMEOUT_SECONDS);
    private static final long LINGER_NANOS = SECONDS.toNanos(1);
    private static final int PAUSE_AT_UNSENT_BYTES = 32 * 1024;
    private static final byte[] NOTHING = {};

    private enum State {
        HANDSHAKE,
        OPEN,
        CLOSING
    }

    private final Front front;
    private final long id;
    private final Transport transport;
    private final Outbox outbox;
    private final Admission.Account account;
    private final Codec codec;

    /** For the handshake, then for each started request, then for the goodbye. */
    private final Countdown input;

    /** Runs while the socket takes none of the queued bytes. */
    private final Countdown output;

    private State state = State.HANDSHAKE;
    private byte[] unfinished = NOTHING;
    private boolean paused;
    private boolean awaitingFlush;

    Connection(Front front, long id, Transport transport, Wire wire) {
        this.front = front;
        this.id = id;
        this.transport = transport;
        this.outbox = transport.newOutbox(this);
        this.account = front.admission.new Account();
        this.input = new Countdown(front.settings.nanoTime());
        this.output = new Countdown(front.settings.nanoTime());
        this.codec = wire.newCodec(this);
    }

    void start(boolean hasRoom) {
        input.start(PROGRESS_NANOS);
        if (hasRoom) {
            codec.greet();
        } else {
            codec.refuse();
            close();
        }
    }

    String address() {
        return transport.address();
    }

    void received(ByteBuf bytes) {
        while (state != State.CLOSING && bytes.isReadable()) {
            ByteBuffer in = front.input.clear().put(unfinished);
            int length = Math.min(bytes.readableBytes(), in.remaining());
            bytes.readBytes(in.limit(in.position() + length));
            decode(in.flip());
        }
        front.appendPending();
        if (outbox.unsentBytes() >= PAUSE_AT_UNSENT_BYTES) {
            flush();
        }
        pauseOrResume();
    }

    private void decode(ByteBuffer in) {
        while (state != State.CLOSING && codec.read(in)) {
            if (state == State.OPEN && !codec.isMidRequest()) {
                input.stop();
            }
        }
        unfinished = state != State.CLOSING && in.hasRemaining() ? new byte[in.remaining()] : NOTHING;
        in.get(unfinished);
        if (isMidRequest() && !input.isRunning()) {
            input.start(PROGRESS_NANOS);
        }
    }

    private boolean isMidRequest() {
        return state == State.OPEN && (unfinished.length > 0 || codec.isMidRequest());
    }

    /** No more input will come, or none in time. */
    void endOfInput() {
        if (isMidRequest()) {
            codec.cutShort();
        }
        close();
    }

    void checkDeadlines() {
        if (output.isOver()) {
            dropSlowReader();
        } else if (input.isOver() && state == State.CLOSING) {
            abort();
        } else if (input.isOver() && !paused) {
            endOfInput();
        }
    }

    void deliver(Reply reply) {
        account.answered(reply.request());
        if (reply.outcome() != Outcome.CANCELLED) {
            write(reply);
        }
    }

    private void write(Reply reply) {
        front.counters.count(reply.outcome());
        ByteBuffer frame = front.frame.clear();
        codec.write(reply, frame);
        queue(frame, reply.outcome() == Outcome.GRANTED ? reply : null);
    }

    private void queue(ByteBuffer frame, @Nullable Reply grant) {
        front.unsentBytes += frame.position();
        outbox.add(frame, grant);
        if (!awaitingFlush) {
            awaitingFlush = true;
            front.flushLater(this, grant != null);
        }
    }

    void flush() {
        awaitingFlush = false;
        outbox.flush();
        if (outbox.unsentBytes() > 0 && state == State.OPEN) {
            if (front.hasTooMuchUnsent()) {
                dropSlowReader();
            } else if (!output.isRunning()) {
                output.start(PROGRESS_NANOS);
            }
        }
        pauseOrResume();
    }

    private void pauseOrResume() {
        boolean pause =
                state == State.OPEN && (outbox.unsentBytes() >= PAUSE_AT_UNSENT_BYTES || account.mustWaitForLog());
        if (pause != paused) {
            paused = pause;
            if (!pause && isMidRequest()) {
                // The rest of the request was not late: it was not being read.
                input.start(PROGRESS_NANOS);
            }
            transport.setReading(!pause);
        }
    }

    private void dropSlowReader() {
        front.counters.count(Counters.Event.SLOW_READER_DROPPED);
        abort();
    }

    @Override
    public void drained(int bytes) {
        front.unsentBytes -= bytes;
        if (outbox.unsentBytes() == 0) {
            output.stop();
        } else if (output.isRunning()) {
            output.start(PROGRESS_NANOS);
        }
        if (paused) {
            pauseOrResume();
        }
    }

    @Override
    public void grantLost(Reply grant) {
        front.takeBack(grant);
        front.settleSoon();
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public Role role() {
        return front.role();
    }

    @Override
    public SecureRandom random() {
        return front.random;
    }

    @Override
    public boolean authenticate(byte[] answer, Function<AuthToken, byte[]> expected) {
        List<AuthToken> tokens = front.settings.authTokens().get();
        boolean accepted = tokens.isEmpty();
        for (AuthToken token : tokens) {
            accepted |= MessageDigest.isEqual(expected.apply(token), answer);
        }
        if (!accepted) {
            front.counters.count(Counters.Event.AUTH_FAILED);
        }
        return accepted;
    }

    @Override
    public void open() {
        state = State.OPEN;
    }

    @Override
    public void submit(Command.Request request) {
        if (account.admit(request)) {
            front.submit(request);
        } else {
            write(Reply.of(Outcome.BUSY, request));
        }
    }

    @Override
    public boolean keepKey() {
        return account.keepKey();
    }

    @Override
    public void dropKeptKeys() {
        account.dropKeptKeys();
    }

    @Override
    public void send(Consumer<ByteBuffer> frame) {
        // A single node answers the requests before this one at once; let those replies go first.
        front.appendPending();
        if (state != State.CLOSING) {
            frame.accept(front.frame.clear());
            queue(front.frame, null);
        }
    }

    @Override
    public void close() {
        front.appendPending();
        if (stopServing()) {
            outbox.handOver();
            input.start(LINGER_NANOS);
            pauseOrResume();
            transport.closeAfterWrites();
        }
    }

    /** Closes at once. What the socket has not taken is lost. */
    void abort() {
        stopServing();
        outbox.handOver();
        output.stop();
        transport.close();
    }

    private boolean stopServing() {
        if (state == State.CLOSING) {
            return false;
        }
        boolean wasOpen = state == State.OPEN;
        state = State.CLOSING;
        account.close();
        front.disconnected(this, wasOpen);
        return true;
    }
}
