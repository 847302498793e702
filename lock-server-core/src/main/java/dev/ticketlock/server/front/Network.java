package dev.ticketlock.server.front;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.server.log.CommandLog;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** The threads and listening sockets around a {@link Front}. Uses only what Netty 4.1 and 4.2 share. */
public final class Network implements AutoCloseable {
    private static final int DEADLINE_CHECK_MILLIS = 100;
    private static final int MAX_QUEUED_HANDSHAKES = 4096;

    private final CommandLog log;
    private final EventLoopGroup group = newEventLoopGroup();
    private final EventLoop loop = group.next();
    private final Front front;
    private final List<Channel> ports = new ArrayList<>();

    /** Keeps TLS signatures off the loop. Its thread starts with the first handshake. */
    private final ExecutorService handshakes = new ThreadPoolExecutor(
            1,
            1,
            0,
            SECONDS,
            new ArrayBlockingQueue<>(MAX_QUEUED_HANDSHAKES),
            new DefaultThreadFactory("ticketlock-server-tls", true));

    /** Close it even if {@link #start} or {@link #listen} fails. */
    public Network(FrontSettings settings, CommandLog log) {
        this.log = log;
        this.front = new Front(settings, log, loop);
    }

    @SuppressWarnings("deprecation") // Its successor does not exist in Netty 4.1.
    private static EventLoopGroup newEventLoopGroup() {
        return new io.netty.channel.nio.NioEventLoopGroup(
                1, new DefaultThreadFactory("ticketlock-server", true), SelectorProvider.provider(), StayAwake::new);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The check ends with the loop.
    public void start() {
        log.start(front, loop, front.settings.limits().ofTable());
        loop.scheduleWithFixedDelay(front::checkDeadlines, DEADLINE_CHECK_MILLIS, DEADLINE_CHECK_MILLIS, MILLISECONDS);
    }

    /** Opens a port and returns its number. */
    public int listen(Wire wire, InetSocketAddress address) {
        ChannelFuture bound = new ServerBootstrap()
                .group(group)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        prepare(channel, wire);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            Throwable cause = bound.cause();
            String reason = address.isUnresolved() ? "unknown host" : cause.getMessage();
            throw new UncheckedIOException(
                    "Cannot listen on " + address.getHostString() + ":" + address.getPort() + ": " + reason,
                    cause instanceof IOException io ? io : new IOException(cause));
        }
        ports.add(bound.channel());
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    private void prepare(SocketChannel channel, Wire wire) {
        channel.config().setRecvByteBufAllocator(new FixedRecvByteBufAllocator(Front.READ_BUFFER_BYTES));
        SslHandler tls = newTlsHandler();
        if (tls != null) {
            channel.pipeline().addLast(tls);
        }
        channel.pipeline().addLast(new Transport(front, channel, tls, wire));
    }

    private @Nullable SslHandler newTlsHandler() {
        Supplier<SSLEngine> engines = front.settings.tls();
        return engines == null ? null : new SslHandler(engines.get(), handshakes);
    }

    public Counters counters() {
        return front.counters;
    }

    /** Runs an action on the event loop. */
    public <T> CompletableFuture<T> onLoop(Function<Front, T> action) {
        return CompletableFuture.supplyAsync(() -> action.apply(front), loop);
    }

    /** Closes the ports, then the connections, then the log. */
    @Override
    public void close() {
        try {
            ports.forEach(port -> port.close().syncUninterruptibly());
            loop.submit(front::closeAll).syncUninterruptibly();
            log.close();
        } finally {
            handshakes.shutdownNow();
            group.shutdownGracefully(0, 5, SECONDS).awaitUninterruptibly();
        }
    }
}
