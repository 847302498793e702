package dev.ticketlock.verification.bench.server;

import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Jvm;
import dev.ticketlock.verification.process.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;

/** The least that a server can do: one selector loop that sends back what it reads. */
public final class EchoServer {
    private static final String READY = "Echoing";

    private EchoServer() {}

    static Server start(Path directory, Jvm jvm) {
        int port = Ports.free();
        ChildProcess echo = ChildProcess.start(
                directory.resolve("echo.log"), jvm.main(EchoServer.class, List.of(String.valueOf(port))));
        echo.awaitOutput(READY);
        return new Server(Ports.address(port), List.of(echo.pid()), echo::close);
    }

    public static void main(String[] arguments) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocateDirect(64 * 1024);
        try (Selector selector = Selector.open();
                ServerSocketChannel listener = ServerSocketChannel.open()) {
            listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])));
            listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            System.out.println(READY);
            while (true) {
                selector.select();
                for (SelectionKey key : selector.selectedKeys()) {
                    if (key.channel() instanceof SocketChannel channel) {
                        echo(channel, buffer);
                    } else {
                        listener.accept()
                                .setOption(StandardSocketOptions.TCP_NODELAY, true)
                                .configureBlocking(false)
                                .register(selector, SelectionKey.OP_READ);
                    }
                }
                selector.selectedKeys().clear();
            }
        }
    }

    private static void echo(SocketChannel channel, ByteBuffer buffer) throws IOException {
        if (channel.read(buffer.clear()) < 0) {
            channel.close();
        }
        buffer.flip();
        while (buffer.hasRemaining()) {
            channel.write(buffer);
        }
    }
}
