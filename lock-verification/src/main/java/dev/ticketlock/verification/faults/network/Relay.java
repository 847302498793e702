package dev.ticketlock.verification.faults.network;

import dev.ticketlock.verification.process.Daemons;
import dev.ticketlock.verification.process.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** Carries one connection. A cut holds back its data and also its end, so both sides meet only silence. */
record Relay(Cuts cuts, String caller, String callee, int calleePort) {
    private static final int BUFFER_BYTES = 16_384;

    /** Returns when the connection has ended. */
    void carry(Socket fromCaller) {
        try (fromCaller;
                Socket toCallee = new Socket()) {
            // Opening a connection takes a packet each way.
            cuts.awaitPassage(caller, callee, true);
            cuts.awaitPassage(caller, callee, false);
            if (connect(toCallee)) {
                Thread back = Daemons.start("relay-" + callee + "-" + caller, () -> copy(toCallee, fromCaller, false));
                copy(fromCaller, toCallee, true);
                back.join();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw Waiting.interrupted(e);
        }
    }

    private boolean connect(Socket toCallee) {
        try {
            toCallee.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), calleePort));
            return true;
        } catch (IOException down) {
            return false;
        }
    }

    private void copy(Socket from, Socket to, boolean towardsCallee) {
        byte[] buffer = new byte[BUFFER_BYTES];
        try {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                cuts.awaitPassage(caller, callee, towardsCallee);
                to.getOutputStream().write(buffer, 0, count);
            }
            cuts.awaitPassage(caller, callee, towardsCallee);
            to.shutdownOutput();
        } catch (IOException reset) {
            cuts.awaitPassage(caller, callee, towardsCallee);
            close(to);
        }
    }

    private static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
