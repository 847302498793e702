package dev.ticketlock.verification.bench.peers;

import dev.ticketlock.verification.bench.load.AsyncLock;
import dev.ticketlock.verification.bench.load.BlockingLock;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.server.Server;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The floor: two round trips to an echo server, and no lock at all. Threads share one connection, and whichever finds
 * it free sends for all who wait, so a lone thread is never handed off.
 */
public final class Echoes implements Client {
    private final Connection shared;
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean inUse = new AtomicBoolean();
    private final List<AsyncLock> pipelines = new ArrayList<>();
    private int callers;

    private static final class Waiter {
        final Thread thread = Thread.currentThread();
        volatile boolean answered;
    }

    public Echoes(Server server) throws IOException {
        shared = new Connection(server);
        for (int i = 0; i < Pipelined.CONNECTIONS; i++) {
            Connection connection = new Connection(server);
            pipelines.add(Pipelined.over(steps -> {
                connection.exchange(steps.size());
                boolean[] succeeded = new boolean[steps.size()];
                Arrays.fill(succeeded, true);
                return succeeded;
            }));
        }
    }

    @Override
    public BlockingLock blocking() {
        return (key, section) -> {
            roundTrip();
            section.run();
            roundTrip();
        };
    }

    @Override
    public AsyncLock async() {
        return pipelines.get(callers++ % pipelines.size());
    }

    private void roundTrip() throws IOException {
        Waiter me = new Waiter();
        waiters.add(me);
        while (!me.answered) {
            if (inUse.compareAndSet(false, true)) {
                sendForAll();
            } else {
                LockSupport.park();
            }
        }
    }

    private void sendForAll() throws IOException {
        List<Waiter> batch = new ArrayList<>();
        try {
            for (Waiter waiter; (waiter = waiters.poll()) != null; ) {
                batch.add(waiter);
            }
            shared.exchange(batch.size());
        } finally {
            batch.forEach(waiter -> waiter.answered = true);
            // Freed first: a thread that is woken may take this one's core.
            inUse.set(false);
            wake(waiters.peek());
            batch.forEach(Echoes::wake);
        }
    }

    private static void wake(@Nullable Waiter waiter) {
        if (waiter != null && !waiter.thread.equals(Thread.currentThread())) {
            LockSupport.unpark(waiter.thread);
        }
    }

    private static final class Connection {
        /** About the size of a frame with a short key. */
        private static final int MESSAGE_BYTES = 20;

        private final ByteBuffer buffer = ByteBuffer.allocateDirect(64 * 1024);
        private final SocketChannel channel;

        Connection(Server server) throws IOException {
            channel = SocketChannel.open(new InetSocketAddress(
                    server.address().host(), server.address().port()));
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        }

        void exchange(int messages) throws IOException {
            channel.write(buffer.clear().limit(messages * MESSAGE_BYTES));
            buffer.rewind();
            while (buffer.hasRemaining()) {
                if (channel.read(buffer) < 0) {
                    throw new EOFException("The echo server closed the connection");
                }
            }
        }
    }
}
