package dev.ticketlock.standalone.run;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.client.LockClientBuilder;
import dev.ticketlock.client.LockException;
import dev.ticketlock.client.LockRequest;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.standalone.config.AuthOptions;
import dev.ticketlock.standalone.config.Converters;
import dev.ticketlock.standalone.config.Environment;
import dev.ticketlock.standalone.config.LogLevel;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.config.PemFiles;
import dev.ticketlock.standalone.config.StopSignal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code run} command. Its own exit codes follow timeout(1) and EX_TEMPFAIL, which commands rarely use. */
@Command(
        name = "run",
        customSynopsis = "ticketlock run [OPTIONS] KEY -- COMMAND [ARGUMENT...]",
        description = {
            "Run a command while holding a lock.",
            "The command finds its fencing token in " + LockedCommand.TOKEN_VARIABLE
                    + ". Shortly before the lease ends," + " it and its descendants get SIGTERM and then SIGKILL."
        },
        exitCodeOnInvalidInput = RunCommand.FAILED,
        exitCodeOnExecutionException = RunCommand.FAILED,
        exitCodeListHeading = "%nExit code: the command's, or%n",
        exitCodeList = {
            RunCommand.KEY_TAKEN + ":Another held the key for the whole wait. The command did not run",
            RunCommand.OUT_OF_TIME + ":The command was too slow for the lease",
            RunCommand.FAILED + ":A bad option, no server, or another failure of this tool",
            RunCommand.CANNOT_START + ":The command could not be started"
        })
public final class RunCommand implements Callable<Integer> {
    static final int KEY_TAKEN = 75;
    static final int OUT_OF_TIME = 124;
    static final int FAILED = 125;
    static final int CANNOT_START = 127;

    @Parameters(index = "0", paramLabel = "KEY", description = "1 to 128 bytes, without white space.")
    private String key = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "COMMAND", description = "Started without a shell.")
    private List<String> command = new ArrayList<>();

    @Option(
            names = "--addresses",
            paramLabel = "HOST:PORT,...",
            description = "The server, or the nodes of a cluster. Default: 127.0.0.1:5225.")
    private String addresses = "127.0.0.1:" + Protocol.DEFAULT_PORT;

    @Option(names = "--lease", paramLabel = "TIME", description = "1s to 250s. It is never renewed. Default: 30s.")
    private Duration lease = LockRequest.DEFAULT_LEASE;

    @Option(
            names = {"--wait", "--max-wait"},
            paramLabel = "TIME",
            description = "How long to queue for the key, 0s to 255s. Default: 5s.")
    private Duration maxWait = LockRequest.DEFAULT_MAX_WAIT;

    @Mixin
    private AuthOptions auth = new AuthOptions();

    @Option(names = "--tls", description = "Use TLS, trusting the JDK's authorities.")
    private boolean tls;

    @Option(names = "--tls-ca", paramLabel = "FILE", description = "Use TLS, trusting these PEM authorities.")
    private @Nullable Path authorities;

    @Option(names = "--tls-client-cert", paramLabel = "FILE", description = "A PEM certificate chain for mutual TLS.")
    private @Nullable Path certificate;

    @Option(names = "--tls-client-key", paramLabel = "FILE", description = "That certificate's PEM key.")
    private @Nullable Path certificateKey;

    @Override
    public Integer call() {
        LogLevel.ERROR.apply();
        Converters.inRange("--lease", lease.toSeconds(), 1, Protocol.MAX_LEASE_SECONDS);
        Converters.inRange("--wait", maxWait.toSeconds(), 0, Protocol.MAX_WAIT_SECONDS);
        try {
            LockRequest request =
                    LockRequest.of(key, lease.dividedBy(2)).withLease(lease).withMaxWait(maxWait);
            try (LockClient client = connect()) {
                CompletableFuture<Void> stop = StopSignal.watch();
                return new LockedCommand(command, lease).run(acquire(client, request, stop), stop);
            }
        } catch (LockTimeoutException e) {
            throw new OperatorException(KEY_TAKEN, String.valueOf(e.getMessage()));
        } catch (LockException e) {
            throw new OperatorException(String.valueOf(e.getMessage()), e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static Ticket acquire(LockClient client, LockRequest request, CompletableFuture<Void> stop) {
        CompletableFuture<Ticket> ticket = client.acquireAsync(request);
        stop.thenRun(() -> ticket.cancel(false));
        try {
            return ticket.join();
        } catch (CancellationException e) {
            throw new OperatorException("Stopped by a signal while waiting for the key", e);
        } catch (CompletionException e) {
            throw e.getCause() instanceof LockException cause ? cause : e;
        }
    }

    private LockClient connect() {
        if ((certificate == null) != (certificateKey == null)) {
            throw new OperatorException("Mutual TLS needs both --tls-client-cert and --tls-client-key");
        }
        LockClientBuilder builder = LockClient.builder();
        auth.secrets().get().stream().findFirst().ifPresent(builder::authToken);
        if (tls || authorities != null || certificate != null) {
            builder.sslContext(new PemFiles(certificate, certificateKey, authorities)::context);
        }
        try {
            return builder.addresses(addresses).build();
        } catch (IllegalArgumentException e) {
            throw new OperatorException(Environment.describe("--addresses") + ": " + e.getMessage(), e);
        }
    }
}
