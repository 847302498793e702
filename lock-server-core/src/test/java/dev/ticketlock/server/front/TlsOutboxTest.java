package dev.ticketlock.server.front;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.testing.TestCertificates;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real TLS over a socket that fills up. Taking back a grant that the client has read would make two holders. */
class TlsOutboxTest extends ChannelOutboundHandlerAdapter implements Outbox.Listener {
    private static final SSLContext CONTEXT = new TestCertificates().issue().context();
    private static final int FRAME_BYTES = 40;
    private static final int GRANTS = 3000;

    private final List<ChannelPromise> stuck = new ArrayList<>();
    private final List<Long> lostTokens = new ArrayList<>();
    private int writesThatFit = Integer.MAX_VALUE;

    @ParameterizedTest
    @CsvSource({"TLSv1.3, 0", "TLSv1.3, 1", "TLSv1.3, 4", "TLSv1.2, 4"})
    void onlyGrantsThatTheClientCannotHaveReadAreLost(String protocol, int writes) {
        SslHandler tls = newTls(protocol, false);
        EmbeddedChannel server = new EmbeddedChannel(this, tls);
        EmbeddedChannel client = new EmbeddedChannel(newTls(protocol, true));
        for (int round = 0; round < 4; round++) {
            transfer(client, server);
            transfer(server, client);
        }
        assertThat(tls.handshakeFuture().isSuccess()).isTrue();

        writesThatFit = writes;
        Outbox outbox = new Outbox(server, tls, this);
        for (long token = 0; token < GRANTS; token++) {
            Reply grant = new Reply(Reply.Outcome.GRANTED, new Command.Probe(1, 1), token);
            outbox.add(ByteBuffer.allocate(FRAME_BYTES).position(FRAME_BYTES), grant);
        }
        outbox.flush();
        transfer(server, client);
        stuck.forEach(write -> write.setFailure(new IOException()));

        long grantsRead = bytesRead(client) / FRAME_BYTES;
        assertThat(grantsRead > 0).isEqualTo(writes > 0);
        // Any part of the first batch that failed may have been read.
        assertThat(lostTokens.get(0)).isBetween(grantsRead + 1, grantsRead + Outbox.FRAMES_PER_BATCH);
        assertThat(lostTokens).isSorted().hasSize((int) (GRANTS - lostTokens.get(0)));
    }

    private static SslHandler newTls(String protocol, boolean client) {
        SSLEngine engine = CONTEXT.createSSLEngine();
        engine.setUseClientMode(client);
        engine.setEnabledProtocols(new String[] {protocol});
        return new SslHandler(engine);
    }

    private static void transfer(EmbeddedChannel from, EmbeddedChannel to) {
        for (Object bytes = from.readOutbound(); bytes != null; bytes = from.readOutbound()) {
            to.writeInbound(bytes);
        }
    }

    private static long bytesRead(EmbeddedChannel channel) {
        long count = 0;
        for (ByteBuf bytes = channel.readInbound(); bytes != null; bytes = channel.readInbound()) {
            count += bytes.readableBytes();
            bytes.release();
        }
        return count;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (writesThatFit-- > 0) {
            context.write(message, promise);
        } else {
            ((ByteBuf) message).release();
            stuck.add(promise);
        }
    }

    @Override
    public void drained(int bytes) {}

    @Override
    public void grantLost(Reply grant) {
        lostTokens.add(grant.token());
    }
}
