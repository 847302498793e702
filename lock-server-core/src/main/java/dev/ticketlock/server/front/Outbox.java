package dev.ticketlock.server.front;

import dev.ticketlock.server.table.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelProgressiveFuture;
import io.netty.channel.ChannelProgressiveFutureListener;
import io.netty.channel.ChannelProgressivePromise;
import io.netty.handler.ssl.SslHandler;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One connection's frames on their way to the socket. It knows which grants never got there. */
final class Outbox {
    static final int FRAMES_PER_BATCH = 64;

    /** Told what became of the frames. */
    interface Listener {
        /** These bytes have left the outbox, to the socket or for good. */
        void drained(int bytes);

        /** The client can never learn of this grant. */
        void grantLost(Reply grant);
    }

    private final Channel channel;
    private final boolean encrypted;
    private final Listener listener;
    private @Nullable Batch filling;
    private int unsentBytes;
    private int lastBatchBytes;
    private long batches;
    private long firstFailedBatch = Long.MAX_VALUE;

    Outbox(Channel channel, @Nullable SslHandler tls, Listener listener) {
        this.channel = channel;
        this.encrypted = tls != null;
        this.listener = listener;
        if (tls != null) {
            // Netty would merge batches into records, and fail several that the client has read along with a later one.
            tls.setWrapDataSize(0);
        }
    }

    int unsentBytes() {
        return unsentBytes;
    }

    /** Queues the bytes before the position of a heap buffer. */
    void add(ByteBuffer frame, @Nullable Reply grant) {
        Batch batch = filling;
        if (batch == null) {
            batch = new Batch(++batches, channel.alloc().ioBuffer(Math.max(lastBatchBytes, frame.position())));
            filling = batch;
        }
        unsentBytes += frame.position();
        batch.add(frame, grant);
        if (batch.frames == FRAMES_PER_BATCH) {
            handOver();
        }
    }

    void flush() {
        handOver();
        channel.flush();
    }

    /** Gives the last batch to the channel, which writes it at the next flush or fails it when it closes. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void handOver() {
        Batch batch = filling;
        if (batch != null) {
            filling = null;
            lastBatchBytes = batch.length;
            ChannelProgressivePromise promise = channel.newProgressivePromise();
            promise.addListener(batch);
            channel.write(batch.bytes, promise);
        }
    }

    private record GrantAt(int offset, Reply grant) {}

    private final class Batch implements ChannelProgressiveFutureListener {
        private final long number;
        private final ByteBuf bytes;
        private final List<GrantAt> grants = new ArrayList<>();
        private int frames;
        private int length;
        private long written;

        Batch(long number, ByteBuf bytes) {
            this.number = number;
            this.bytes = bytes;
        }

        void add(ByteBuffer frame, @Nullable Reply grant) {
            if (grant != null) {
                grants.add(new GrantAt(length, grant));
            }
            bytes.writeBytes(frame.array(), frame.arrayOffset(), frame.position());
            length += frame.position();
            frames++;
        }

        @Override
        public void operationProgressed(ChannelProgressiveFuture future, long progress, long total) {
            written = progress;
        }

        @Override
        public void operationComplete(ChannelProgressiveFuture future) {
            if (!future.isSuccess()) {
                firstFailedBatch = Math.min(firstFailedBatch, number);
                // TLS reports no progress, so any part of the first batch that failed may have been read.
                long mayHaveLeft = encrypted && number == firstFailedBatch ? length : written;
                grants.stream().filter(at -> at.offset() >= mayHaveLeft).forEach(at -> listener.grantLost(at.grant()));
            }
            unsentBytes -= length;
            listener.drained(length);
        }
    }
}
