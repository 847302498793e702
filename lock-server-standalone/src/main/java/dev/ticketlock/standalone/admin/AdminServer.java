package dev.ticketlock.standalone.admin;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.standalone.config.OperatorException;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The admin port: one HTTP request a connection, on a thread of its own. A request's head is limited to Netty's 12 KiB
 * and its body is never kept.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever fails ends in the connection's close.
public final class AdminServer implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 128;
    private static final int TRANSFER_SECONDS = 5;

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("ticketlock-admin", true), NioIoHandler.newFactory());
    private final Set<Channel> oldestFirst = new LinkedHashSet<>();
    private final AdminRoutes routes;
    private final int port;

    /** Listens, or throws an {@link OperatorException}. */
    public AdminServer(InetSocketAddress address, AdminView node, Supplier<List<AuthToken>> tokens) {
        this.routes = new AdminRoutes(node, tokens);
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        admit(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new OperatorException("Cannot listen on " + address.getHostString() + ":" + address.getPort()
                    + " for --admin-listen: " + bound.cause().getMessage());
        }
        this.port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 1, SECONDS).syncUninterruptibly();
    }

    private void admit(Channel channel) {
        // The oldest gives way, so that idle connections cannot lock a health probe out.
        if (oldestFirst.size() >= MAX_CONNECTIONS) {
            Channel oldest = oldestFirst.iterator().next();
            oldestFirst.remove(oldest);
            oldest.close();
        }
        oldestFirst.add(channel);
        channel.closeFuture().addListener(closed -> oldestFirst.remove(channel));
        channel.pipeline().addLast(new HttpServerCodec(), new Exchange());
    }

    private final class Exchange extends SimpleChannelInboundHandler<HttpObject> {
        private @Nullable Future<?> deadline;
        private boolean asked;

        @Override
        public void channelActive(ChannelHandlerContext context) {
            startDeadline(context);
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
            if (message instanceof HttpRequest request && !asked) {
                asked = true;
                context.channel().config().setAutoRead(false);
                cancelDeadline();
                routes.answer(request)
                        .thenAcceptAsync(
                                response -> {
                                    startDeadline(context);
                                    context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
                                },
                                context.executor());
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            cancelDeadline();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }

        private void startDeadline(ChannelHandlerContext context) {
            deadline = context.executor().schedule(() -> context.close(), TRANSFER_SECONDS, SECONDS);
        }

        private void cancelDeadline() {
            if (deadline != null) {
                deadline.cancel(false);
            }
        }
    }
}
