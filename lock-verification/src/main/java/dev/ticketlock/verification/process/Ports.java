package dev.ticketlock.verification.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Loopback ports from below the range of outgoing connections, so that a port stays free across a restart. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    private static final int FIRST = 10_000;
    private static final int COUNT = 22_000;
    private static final int ATTEMPTS = 200;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    /** A port on which nothing listens, and which this process has not handed out before. */
    public static int free() {
        for (int attempt = 1; ; attempt++) {
            int port = FIRST + NEXT.getAndIncrement() % COUNT;
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                if (attempt == ATTEMPTS) {
                    throw new UncheckedIOException("No free port on loopback", taken);
                }
            }
        }
    }

    public static String address(int port) {
        return LOOPBACK + ":" + port;
    }
}
