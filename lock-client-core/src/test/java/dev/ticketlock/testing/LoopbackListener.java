package dev.ticketlock.testing;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Listens on a free loopback port, and serves each connection on a thread of its own. */
public final class LoopbackListener implements AutoCloseable {
    /** Ends when its socket fails, which is the normal way. */
    public interface Task {
        void run() throws IOException, InterruptedException;
    }

    public interface Handler {
        void serve(Socket socket) throws IOException, InterruptedException;
    }

    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    public LoopbackListener() {
        try {
            listener = new ServerSocket(0, 512, InetAddress.getByName("127.0.0.1"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The handler's socket is closed when it returns. */
    public void start(Handler handler) {
        background(listener, () -> {
            while (true) {
                Socket socket = listener.accept();
                sockets.removeIf(Socket::isClosed);
                sockets.add(socket);
                background(socket, () -> {
                    socket.setTcpNoDelay(true);
                    if (!listener.isClosed()) {
                        handler.serve(socket);
                    }
                });
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    public String address() {
        return "127.0.0.1:" + port();
    }

    public void closeConnections() {
        sockets.forEach(LoopbackListener::close);
    }

    @Override
    public void close() {
        close(listener);
        closeConnections();
    }

    /** Runs the task on a daemon thread, and closes the resource when it ends. */
    public static void background(Closeable resource, Task task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (IOException | InterruptedException ended) {
                        return;
                    } finally {
                        close(resource);
                    }
                },
                "test-socket");
        thread.setDaemon(true);
        thread.start();
    }

    public static void close(Closeable resource) {
        try {
            resource.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
