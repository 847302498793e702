package dev.ticketlock.server.front;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins a Netty channel, plain or TLS, to its {@link Connection}. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or shutdown ends in the channel's close.
final class Transport extends ChannelInboundHandlerAdapter {
    private static final Logger log = LoggerFactory.getLogger(Transport.class);

    private final Front front;
    private final SocketChannel channel;
    private final @Nullable SslHandler tls;
    private final String address;
    private final Connection connection;
    private boolean inputEnded;
    private boolean outputEnded;

    Transport(Front front, SocketChannel channel, @Nullable SslHandler tls, Wire wire) {
        this.front = front;
        this.channel = channel;
        this.tls = tls;
        this.address = NetUtil.toSocketAddressString(channel.remoteAddress());
        this.connection = new Connection(front, front.newConnectionId(), this, wire);
    }

    String address() {
        return address;
    }

    Outbox newOutbox(Outbox.Listener listener) {
        return new Outbox(channel, tls, listener);
    }

    void setReading(boolean reading) {
        channel.config().setAutoRead(reading);
    }

    /** Closing with unread input would reset the connection and lose the last words, so the client closes first. */
    void closeAfterWrites() {
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(written -> {
            if (tls == null) {
                endOutput();
            } else {
                tls.closeOutbound().addListener(notified -> endOutput());
            }
        });
    }

    private void endOutput() {
        outputEnded = true;
        channel.shutdownOutput();
        closeIfBothEnded();
    }

    private void closeIfBothEnded() {
        if (inputEnded && outputEnded) {
            close();
        }
    }

    /** From the head of the pipeline: TLS would first try to write what is queued. */
    void close() {
        ChannelHandlerContext head = channel.pipeline().firstContext();
        if (head != null) {
            head.close();
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        front.accepted(connection);
        front.settle();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            connection.received(bytes);
        } finally {
            bytes.release();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        front.settle();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent || event instanceof SslCloseCompletionEvent) {
            inputEnded = true;
            connection.endOfInput();
            closeIfBothEnded();
            front.settle();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        connection.abort();
        front.gone(connection);
        front.settle();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException
                || cause instanceof DecoderException
                || cause instanceof RejectedExecutionException) {
            // Any client can cause these, as often as it likes.
            log.debug(
                    "Closing the connection from {}: {}",
                    address,
                    cause.getClass().getName());
        } else {
            log.error("Closing the connection from {} after an unexpected failure", address, cause);
        }
        connection.abort();
        front.settle();
    }
}
