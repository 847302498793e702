package dev.ticketlock.server.front;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ticketlock.protocol.Handshake;
import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.protocol.MalformedFrameException;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.protocol.ReplyFrames;
import dev.ticketlock.protocol.RequestFrames;
import dev.ticketlock.protocol.WireError;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Command.Acquire;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.server.table.Reply.Outcome;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server's end of the newline-framed wire. */
final class NativeCodec implements Codec, RequestFrames.Handler {
    private final Session session;

    /** Set while the client's answer is awaited. */
    private @Nullable String greeting;

    private @Nullable KeyGroup group;

    NativeCodec(Session session) {
        this.session = session;
    }

    @Override
    public void greet() {
        String line = Handshake.newGreeting(session.random());
        greeting = line;
        session.send(out -> Handshake.writeLine(out, line));
    }

    @Override
    public void refuse() {
        sendError(WireError.TOO_MANY_CONNECTIONS);
    }

    @Override
    public boolean read(ByteBuffer in) {
        try {
            return greeting == null ? RequestFrames.read(in, this) : readAnswer(in, greeting);
        } catch (MalformedFrameException e) {
            sendError(e.error());
            session.close();
            return false;
        }
    }

    private boolean readAnswer(ByteBuffer in, String challenge) throws MalformedFrameException {
        String answer = Handshake.readLine(in);
        if (answer == null) {
            return false;
        }
        if (!session.authenticate(
                answer.getBytes(UTF_8),
                token -> Handshake.answer(challenge, token).getBytes(UTF_8))) {
            throw new MalformedFrameException(WireError.AUTH_FAILED, "wrong answer");
        }
        if (session.role().serving()) {
            greeting = null;
            session.send(out -> ReplyFrames.open(out, session.id()));
            session.open();
        } else {
            session.send(out -> ReplyFrames.moved(out, session.role().leaderAddress()));
            session.close();
        }
        return true;
    }

    @Override
    public boolean isMidRequest() {
        return group != null;
    }

    @Override
    public void cutShort() {
        sendError(WireError.BAD_REQUEST);
    }

    @Override
    public void extraKey(@Nullable LockKey key) throws MalformedFrameException {
        if (group == null) {
            group = new KeyGroup();
        }
        if (++group.frames == Protocol.MAX_KEYS_PER_SET) {
            throw new MalformedFrameException(WireError.BAD_REQUEST, "too many keys in a set");
        }
        if (key == null) {
            group.hasBadKey = true;
        } else if (session.keepKey()) {
            group.keys.add(key);
        }
    }

    @Override
    public void acquire(int waitSeconds, int leaseSeconds, long owner, @Nullable LockKey key) {
        KeyGroup extra = group;
        group = null;
        session.dropKeptKeys();
        if (key == null || (extra != null && extra.hasBadKey)) {
            sendError(WireError.BAD_KEY);
        } else if (!Protocol.isValidLease(leaseSeconds)) {
            sendError(WireError.BAD_LEASE);
        } else if (extra != null && extra.keys.size() < extra.frames) {
            session.send(out -> ReplyFrames.busy(out, owner, key));
        } else {
            List<LockKey> set = extra == null ? List.of() : extra.with(key);
            session.submit(new Acquire(session.id(), owner, waitSeconds, leaseSeconds, key, set));
        }
    }

    @Override
    public void release(long token, @Nullable LockKey key) throws MalformedFrameException {
        requireNoGroup();
        if (key == null) {
            sendError(WireError.BAD_KEY);
        } else {
            session.submit(new Command.Release(session.id(), token, token, key, List.of()));
        }
    }

    @Override
    public void probe(long id) throws MalformedFrameException {
        requireNoGroup();
        session.submit(new Command.Probe(session.id(), id));
    }

    @Override
    public void withdraw(long connection, long owner, @Nullable LockKey key) throws MalformedFrameException {
        requireNoGroup();
        if (key == null) {
            sendError(WireError.BAD_KEY);
        } else {
            session.submit(new Command.Withdraw(session.id(), connection, owner, key));
        }
    }

    @Override
    public void write(Reply reply, ByteBuffer out) {
        if (reply.request() instanceof Acquire acquire) {
            switch (reply.outcome()) {
                case GRANTED -> ReplyFrames.granted(out, reply.token(), acquire.owner(), acquire.key());
                case TIMED_OUT -> ReplyFrames.timedOut(out, acquire.owner(), acquire.key());
                default -> ReplyFrames.busy(out, acquire.owner(), acquire.key());
            }
        } else if (reply.request() instanceof Command.Release release) {
            ReplyFrames.released(out, release.token(), release.key(), reply.outcome() == Outcome.RELEASED);
        } else if (reply.request() instanceof Command.Withdraw withdraw) {
            ReplyFrames.withdrawn(out, withdraw.owner(), withdraw.key());
        } else {
            ReplyFrames.probed(out, reply.request().id());
        }
    }

    private void requireNoGroup() throws MalformedFrameException {
        if (group != null) {
            throw new MalformedFrameException(WireError.BAD_REQUEST, "a key set was not followed by its acquire");
        }
    }

    private void sendError(WireError error) {
        session.send(out -> ReplyFrames.error(out, error));
    }

    /** The {@code K} frames since the last request. It lacks the keys that were bad or for which there was no room. */
    private static final class KeyGroup {
        final List<LockKey> keys = new ArrayList<>();
        int frames;
        boolean hasBadKey;

        List<LockKey> with(LockKey last) {
            keys.add(last);
            return Acquire.setOf(keys);
        }
    }
}
