package dev.ticketlock.verification.faults.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ticketlock.verification.faults.history.Event.Acquire;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;

/** One thread's connection to the {@link CounterStore}. */
final class CounterClient implements AutoCloseable {
    private final Socket socket;
    private final BufferedReader in;

    private record Values(long guarded, long control) {}

    CounterClient(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    }

    /** Reads the counters of the grant's keys, does the work, and writes them back whether or not the lease is over. */
    void increment(Acquire grant, Runnable work) {
        List<Values> before = grant.keys().stream()
                .map(key -> call("read " + key + " " + grant.token() + " " + grant.client() + " " + grant.called()))
                .toList();
        work.run();
        for (int i = 0; i < before.size(); i++) {
            Values old = before.get(i);
            call("write " + grant.keys().get(i) + " " + grant.token() + " " + (old.guarded() + 1) + " "
                    + (old.control() + 1));
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private Values call(String request) {
        try {
            socket.getOutputStream().write((request + "\n").getBytes(UTF_8));
            String[] values = requireNonNull(in.readLine(), "The store closed").split(" ", -1);
            return new Values(Long.parseLong(values[0]), Long.parseLong(values[1]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
