package dev.ticketlock.client;

import dev.ticketlock.protocol.Address;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import tlschannel.ClientTlsChannel;
import tlschannel.NeedsReadException;
import tlschannel.NeedsWriteException;
import tlschannel.TlsChannel;

/** A transport inside TLS. The first read performs the TLS handshake, which checks the server's host name. */
final class TlsTransport extends Transport {
    private final TlsChannel tls;

    TlsTransport(SocketChannel socket, SSLContext context, Consumer<SSLParameters> customizer, Address server) {
        super(socket);
        SSLEngine engine = context.createSSLEngine(server.host(), server.port());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        customizer.accept(parameters);
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        this.tls = ClientTlsChannel.newBuilder(socket, engine)
                .withReleaseBuffers(false)
                .build();
    }

    /** The JDK's ciphers work on arrays. */
    @Override
    ByteBuffer newBuffer(int bytes) {
        return ByteBuffer.allocate(bytes);
    }

    @Override
    void read(ByteBuffer in) throws IOException {
        try {
            // One call yields one record, and the selector knows nothing of those that are buffered behind it.
            while (in.hasRemaining()) {
                if (tls.read(in) < 0) {
                    throw closedByServer();
                }
            }
        } catch (NeedsReadException | NeedsWriteException e) {
            needsRoom = e instanceof NeedsWriteException;
        } catch (ClosedChannelException e) {
            throw closedByServer();
        }
    }

    @Override
    boolean write(ByteBuffer out) throws IOException {
        try {
            tls.write(out);
            needsRoom = false;
            return true;
        } catch (NeedsReadException | NeedsWriteException e) {
            needsRoom = e instanceof NeedsWriteException;
            return false;
        }
    }
}
