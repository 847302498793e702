package dev.ticketlock.standalone.raft;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A blocking channel with a deadline. A socket's own timeout does not cover writes, which block for ever on a paused
 * peer; and only a channel gives way to the interrupt with which Ratis stops a deposed leader's threads.
 */
final class TimedChannel implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(TimedChannel.class);

    private final SocketChannel channel;
    private volatile long deadlineNanos;

    TimedChannel(SocketChannel channel, Duration time) {
        this.channel = channel;
        allow(time);
    }

    SocketChannel channel() {
        return channel;
    }

    /** Sets the deadline to this long from now. */
    void allow(Duration time) {
        deadlineNanos = System.nanoTime() + time.toNanos();
    }

    /** Closes the channel if its deadline has passed, and says whether it is closed. */
    boolean closeIfOverdue() {
        if (System.nanoTime() - deadlineNanos > 0) {
            close();
        }
        return !channel.isOpen();
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            log.debug("Closing a connection to a member failed", e);
        }
    }
}
