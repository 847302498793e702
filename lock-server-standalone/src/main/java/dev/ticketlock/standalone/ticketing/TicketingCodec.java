package dev.ticketlock.standalone.ticketing;

import dev.ticketlock.server.front.Codec;
import dev.ticketlock.server.front.Session;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.standalone.ticketing.TicketingWire.Challenge;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One connection of the second wire. A follower keeps it open, and answers each request with the leader's slot. */
final class TicketingCodec implements Codec {
    private static final int ANSWER_BYTES = 32;
    private static final int HEADER_BYTES = 3;

    private final Session session;
    private final TicketingWire wire;

    /** Set while the client's answer is awaited. */
    private @Nullable Challenge challenge;

    TicketingCodec(Session session, TicketingWire wire) {
        this.session = session;
        this.wire = wire;
    }

    @Override
    public void greet() {
        Challenge fresh = wire.newChallenge(session.random());
        challenge = fresh;
        if (fresh == null) {
            session.close();
        } else {
            session.send(out -> out.put(fresh.hello()));
        }
    }

    @Override
    public void refuse() {
        // Silence: a client that is told no gives up for good.
    }

    @Override
    public void cutShort() {
        // This wire has no error without a request id.
    }

    @Override
    public boolean read(ByteBuffer in) {
        return challenge == null ? readFrame(in) : readAnswer(in, challenge);
    }

    private boolean readAnswer(ByteBuffer in, Challenge asked) {
        if (in.remaining() < ANSWER_BYTES) {
            return false;
        }
        byte[] answer = new byte[ANSWER_BYTES];
        in.get(answer);
        boolean accepted = session.authenticate(answer, token -> token.sign(asked.signed()));
        session.send(out -> out.put((byte) (accepted ? 1 : 0)));
        if (!accepted) {
            return hangUp();
        }
        challenge = null;
        session.open();
        return true;
    }

    private boolean readFrame(ByteBuffer in) {
        if (in.remaining() < HEADER_BYTES) {
            return false;
        }
        byte op = in.get(in.position());
        int length = Short.toUnsignedInt(in.getShort(in.position() + 1));
        if (!TicketingRequests.isFrame(op, length)) {
            return hangUp();
        }
        if (in.remaining() < HEADER_BYTES + length) {
            return false;
        }
        ByteBuffer body = in.slice(in.position() + HEADER_BYTES, length);
        in.position(in.position() + HEADER_BYTES + length);
        long id = body.getLong();
        if (id == 0) {
            return hangUp();
        }
        try {
            Command.Request request = TicketingRequests.read(op, session.id(), id, body);
            if (session.role().serving()) {
                session.submit(request);
            } else {
                sendWithByte('M', id, session.role().leaderSlot());
            }
        } catch (TicketingRequests.BadField e) {
            sendWithByte('E', id, e.code);
        }
        return true;
    }

    private boolean hangUp() {
        session.close();
        return false;
    }

    private void sendWithByte(char op, long id, int value) {
        session.send(out -> start(out, op, id, Byte.BYTES).put((byte) value));
    }

    @Override
    public void write(Reply reply, ByteBuffer out) {
        long id = reply.request().id();
        switch (reply.outcome()) {
            case GRANTED -> {
                boolean lone = ((Command.Acquire) reply.request()).set().isEmpty();
                start(out, lone ? 'A' : 'S', id, Long.BYTES).putLong(reply.token());
            }
            case RELEASED ->
                start(out, ((Command.Release) reply.request()).set().isEmpty() ? 'R' : 'G', id, 0);
            case NOT_HELD -> start(out, 'N', id, 0);
            case TIMED_OUT -> start(out, 'T', id, 0);
            case BUSY -> start(out, 'B', id, 0);
            default -> throw new IllegalArgumentException("No request of this wire ends as " + reply.outcome());
        }
    }

    private static ByteBuffer start(ByteBuffer out, char op, long id, int bytesAfterId) {
        return out.put((byte) op).putShort((short) (Long.BYTES + bytesAfterId)).putLong(id);
    }
}
