package dev.ticketlock.protocol;

import java.io.IOException;

/** The peer sent bytes after which the connection cannot go on. */
public final class MalformedFrameException extends IOException {
    private static final long serialVersionUID = 1;

    private final WireError error;

    public MalformedFrameException(WireError error, String message) {
        super(message);
        this.error = error;
    }

    /** What a server answers before it closes. */
    public WireError error() {
        return error;
    }
}
