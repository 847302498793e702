package dev.ticketlock.verification.faults.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.ticketlock.verification.process.Jvm;
import dev.ticketlock.verification.process.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class NetworkTest {
    private static final int SILENCE_MILLIS = 100;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private Network network;
    private ServerSocket server;

    private record Connection(Socket caller, Socket callee) {}

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        network = closeLater(new Network(directory));
        server = listen("server");
        network.connect("a", Jvm.DEFAULT);
        network.connect("b", Jvm.DEFAULT);
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @Test
    void aOneWayCutSilencesOneDirectionOfOnePair() throws IOException {
        Connection cut = connect("a", server);
        Connection other = connect("b", server);
        network.cuts().cutBytes("server", "a");

        assertPasses(cut.caller(), cut.callee());
        assertPasses(other.callee(), other.caller());
        assertHeldUntilHealed(cut.callee(), cut.caller());
    }

    @Test
    void aCutOfCallsSparesConnectionsThatTheOtherSideOpened() throws IOException {
        Connection connection = connect("a", server);
        network.cuts().cutCalls("server", "a");
        assertPasses(connection.callee(), connection.caller());

        network.cuts().cutCalls("a", "server");
        assertHeldUntilHealed(connection.callee(), connection.caller());
    }

    @Test
    void aCutHidesThatTheOtherSideHasClosed() throws IOException {
        Connection connection = connect("a", server);
        network.cuts().cutBothWays("a", "server");
        connection.callee().close();

        assertSilent(connection.caller());
        network.cuts().mend("a", "server");
        assertThat(connection.caller().getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void aRetiredNodesAddressLeadsToItsSuccessor() throws IOException {
        ServerSocket successor = listen("successor");
        network.retire("server", server.getLocalPort(), "successor", successor.getLocalPort());

        Connection connection = connect("a", successor);
        network.cuts().cutBytes("a", "successor");
        assertHeldUntilHealed(connection.caller(), connection.callee());
    }

    private ServerSocket listen(String id) throws IOException {
        ServerSocket listener = closeLater(new ServerSocket(Ports.free(), 0, InetAddress.getLoopbackAddress()));
        network.publish(id, listener.getLocalPort());
        return listener;
    }

    /** Always dials the first server's published port. */
    private Connection connect(String caller, ServerSocket expectedAt) throws IOException {
        Socket socket = closeLater(new Socket(network.gatewayOf(caller), server.getLocalPort()));
        return new Connection(socket, closeLater(expectedAt.accept()));
    }

    private void assertHeldUntilHealed(Socket from, Socket to) throws IOException {
        from.getOutputStream().write(2);
        assertSilent(to);
        network.cuts().heal();
        assertThat(to.getInputStream().read()).isEqualTo(2);
    }

    private static void assertPasses(Socket from, Socket to) throws IOException {
        from.getOutputStream().write(1);
        assertThat(to.getInputStream().read()).isOne();
    }

    private static void assertSilent(Socket socket) throws IOException {
        socket.setSoTimeout(SILENCE_MILLIS);
        assertThatExceptionOfType(SocketTimeoutException.class).isThrownBy(socket.getInputStream()::read);
        socket.setSoTimeout(0);
    }

    private <T extends AutoCloseable> T closeLater(T resource) {
        opened.add(resource);
        return resource;
    }
}
