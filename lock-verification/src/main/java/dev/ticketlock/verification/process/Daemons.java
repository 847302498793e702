package dev.ticketlock.verification.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.Consumer;

/** Threads that do not keep the JVM alive. */
public final class Daemons {
    private Daemons() {}

    public static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Gives each connection a thread of its own, until the listener is closed. */
    public static void serve(String name, ServerSocket listener, Consumer<Socket> handler) {
        start(name, () -> {
            try {
                while (true) {
                    Socket socket = listener.accept();
                    start(name, () -> handler.accept(socket));
                }
            } catch (IOException e) {
                if (!listener.isClosed()) {
                    throw new UncheckedIOException(e);
                }
            }
        });
    }
}
