package dev.ticketlock.server.front;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelProgressivePromise;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OutboxTest implements Outbox.Listener {
    private static final int FRAME_BYTES = 10;

    private final List<Integer> batchBytes = new ArrayList<>();
    private final List<ChannelProgressivePromise> writes = new ArrayList<>();
    private final List<Long> lostTokens = new ArrayList<>();
    private int drainedBytes;

    /** Sends grants with the tokens 0 to 149 to a socket that takes nothing by itself. */
    private Outbox sendGrants() {
        EmbeddedChannel channel = new EmbeddedChannel(new ChannelOutboundHandlerAdapter() {
            @Override
            public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
                batchBytes.add(((ByteBuf) message).readableBytes());
                ((ByteBuf) message).release();
                writes.add((ChannelProgressivePromise) promise);
            }
        });
        Outbox outbox = new Outbox(channel, null, this);
        for (long token = 0; token < 150; token++) {
            Reply grant = new Reply(Reply.Outcome.GRANTED, new Command.Probe(1, 1), token);
            outbox.add(ByteBuffer.allocate(FRAME_BYTES).position(FRAME_BYTES), grant);
        }
        outbox.flush();
        return outbox;
    }

    private void failAfterTheFirstBatch() {
        writes.get(0).setSuccess();
        writes.get(1).setFailure(new IOException());
        writes.get(2).setFailure(new IOException());
    }

    private static List<Long> tokensFrom(long first) {
        return LongStream.range(first, 150).boxed().toList();
    }

    @Test
    void repliesAreQueuedInBatchesOfAtMost64() {
        assertThat(sendGrants().unsentBytes()).isEqualTo(1500);
        assertThat(batchBytes).containsExactly(640, 640, 220);
    }

    @Test
    void aGrantOfWhichOneByteWasWrittenIsNotLost() {
        Outbox outbox = sendGrants();
        writes.get(1).setProgress(2 * FRAME_BYTES + 1, 640);
        failAfterTheFirstBatch();

        assertThat(lostTokens).isEqualTo(tokensFrom(67));
        assertThat(drainedBytes).isEqualTo(1500);
        assertThat(outbox.unsentBytes()).isZero();
    }

    @Override
    public void drained(int bytes) {
        drainedBytes += bytes;
    }

    @Override
    public void grantLost(Reply grant) {
        lostTokens.add(grant.token());
    }
}
