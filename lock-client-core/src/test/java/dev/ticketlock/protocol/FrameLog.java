package dev.ticketlock.protocol;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Describes each frame that a parser finds in a stream, and the error that ends it, if any. */
final class FrameLog implements ReplyFrames.Handler, RequestFrames.Handler {
    interface Parser {
        boolean read(ByteBuffer in, FrameLog log) throws MalformedFrameException;
    }

    private final List<String> frames = new ArrayList<>();

    /** The buffer has room for one frame, so a parser that neither consumes nor fails overflows it. */
    static List<String> parse(Parser parser, byte[] stream, int chunkBytes) {
        FrameLog log = new FrameLog();
        ByteBuffer in = ByteBuffer.allocate(Protocol.MAX_FRAME_BYTES - 1 + chunkBytes);
        try {
            for (int offset = 0; offset < stream.length; offset += chunkBytes) {
                in.put(stream, offset, Math.min(chunkBytes, stream.length - offset))
                        .flip();
                for (boolean whole = true; whole; ) {
                    whole = parser.read(in, log);
                }
                in.compact();
            }
        } catch (MalformedFrameException e) {
            log.frames.add(e.error().reason());
        }
        return log.frames;
    }

    @Override
    public void open(long connection) {
        frames.add("O " + connection);
    }

    @Override
    public void moved(String leader) {
        frames.add("M " + leader);
    }

    @Override
    public void granted(long token, long owner) {
        frames.add("A " + token + " " + owner);
    }

    @Override
    public void timedOut(long owner) {
        frames.add("T " + owner);
    }

    @Override
    public void busy(long owner) {
        frames.add("B " + owner);
    }

    @Override
    public void released(long token, boolean wasHeld) {
        frames.add((wasHeld ? "R " : "N ") + token);
    }

    @Override
    public void probed(long id) {
        probe(id);
    }

    @Override
    public void withdrawn(long owner) {
        frames.add("W " + owner);
    }

    @Override
    public void error(String reason) {
        frames.add("E " + reason);
    }

    @Override
    public void acquire(int waitSeconds, int leaseSeconds, long owner, LockKey key) {
        frames.add("A " + waitSeconds + " " + leaseSeconds + " " + owner + " " + key);
    }

    @Override
    public void extraKey(LockKey key) {
        frames.add("K " + key);
    }

    @Override
    public void release(long token, LockKey key) {
        frames.add("R " + token + " " + key);
    }

    @Override
    public void probe(long id) {
        frames.add("P " + id);
    }

    @Override
    public void withdraw(long connection, long owner, LockKey key) {
        frames.add("W " + connection + " " + owner + " " + key);
    }
}
