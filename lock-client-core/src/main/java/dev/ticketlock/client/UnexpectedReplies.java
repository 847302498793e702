package dev.ticketlock.client;

import dev.ticketlock.protocol.MalformedFrameException;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.protocol.ReplyFrames;
import dev.ticketlock.protocol.WireError;

/** Rejects every frame. Each stage of a connection overrides those that it expects. */
abstract class UnexpectedReplies implements ReplyFrames.Handler {
    @Override
    public void open(long connection) throws MalformedFrameException {
        throw unexpected("a second opening");
    }

    @Override
    public void moved(String leader) throws MalformedFrameException {
        throw unexpected("a redirect on an open connection");
    }

    @Override
    public void granted(long token, long owner) throws MalformedFrameException {
        throw tooEarly();
    }

    @Override
    public void timedOut(long owner) throws MalformedFrameException {
        throw tooEarly();
    }

    @Override
    public void busy(long owner) throws MalformedFrameException {
        throw tooEarly();
    }

    @Override
    public void released(long token, boolean wasHeld) throws MalformedFrameException {
        throw tooEarly();
    }

    @Override
    public void probed(long id) throws MalformedFrameException {
        throw tooEarly();
    }

    @Override
    public void withdrawn(long owner) throws MalformedFrameException {
        throw tooEarly();
    }

    @Override
    public void error(String reason) throws MalformedFrameException {
        throw unexpected("the error '" + Printable.of(reason) + "'");
    }

    static MalformedFrameException unexpected(String what) {
        return new MalformedFrameException(WireError.BAD_REQUEST, "the server sent " + what);
    }

    private static MalformedFrameException tooEarly() {
        return unexpected("a reply before the connection was open");
    }
}
