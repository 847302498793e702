package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.standalone.config.AuthOptions;
import dev.ticketlock.standalone.config.Converters;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.config.StopSignal;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code dev-cluster} command. */
@Command(
        name = "dev-cluster",
        description = "Run three members on loopback, to try failover. They end with this command.")
public final class DevClusterCommand implements Runnable {
    private static final int MEMBERS = 3;
    private static final int HIGHEST_FIRST_PORT = 65_536 - MEMBERS;
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(100);

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--port", paramLabel = "P", description = "Clients connect to P, P+1 and P+2. Default: 5225.")
    private int port = Protocol.DEFAULT_PORT;

    @Option(
            names = "--ticketing-port",
            paramLabel = "Q",
            description = "The first port of the second wire. Default: off.")
    private @Nullable Integer ticketingPort;

    @Option(names = "--admin-port", paramLabel = "A", description = "The first admin port. Default: P+55.")
    private @Nullable Integer adminPort;

    @Option(names = "--peer-port", paramLabel = "R", description = "The first port between members. Default: P+10.")
    private @Nullable Integer peerPort;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "For the members' directories and logs. Default: ./ticketlock-dev-cluster.")
    private Path dataDir = Path.of("ticketlock-dev-cluster");

    @Mixin
    private AuthOptions auth = new AuthOptions();

    @Override
    public void run() {
        // Refuses a bad token here, not three times in the logs.
        auth.tokens();
        List<Integer> taken = new ArrayList<>();
        Ports ports = new Ports(
                claim("--port", port, taken),
                claim("--admin-port", beside(adminPort, Converters.DEFAULT_ADMIN_PORT), taken),
                claim("--peer-port", beside(peerPort, Peer.DEFAULT_PORT), taken),
                ticketingPort == null ? 0 : claim("--ticketing-port", ticketingPort, taken));
        PrintWriter out = spec.commandLine().getOut();
        CompletableFuture<Void> stop = StopSignal.watch();
        List<DevMember> members = new ArrayList<>();
        try {
            for (int slot = 0; slot < MEMBERS; slot++) {
                members.add(start(slot, ports, out));
            }
            awaitIdentity(members, stop).ifPresent(identity -> out.println("identity " + identity));
            out.flush();
            stop.join();
        } finally {
            members.forEach(DevMember::close);
        }
    }

    /** The first of each three; {@code ticketing} is 0 if that wire is off. */
    private record Ports(int clients, int admin, int peers, int ticketing) {}

    private int beside(@Nullable Integer given, int usualPort) {
        return given != null ? given : port + usualPort - Protocol.DEFAULT_PORT;
    }

    private static int claim(String option, int first, List<Integer> taken) {
        Converters.inRange(option, first, 1, HIGHEST_FIRST_PORT);
        if (taken.stream().anyMatch(other -> Math.abs(other - first) < MEMBERS)) {
            throw new OperatorException(option + " needs the ports " + first + " to " + (first + MEMBERS - 1)
                    + ", which overlap with those of another port option");
        }
        taken.add(first);
        return first;
    }

    private DevMember start(int slot, Ports ports, PrintWriter out) {
        String name = nameOf(slot);
        Path directory = dataDir.toAbsolutePath().normalize().resolve(name);
        String peers = IntStream.range(0, MEMBERS)
                .mapToObj(other -> nameOf(other) + "=" + loopback(ports.peers() + other))
                .collect(Collectors.joining(","));
        Address clients = loopback(ports.clients() + slot);
        Address admin = loopback(ports.admin() + slot);
        List<String> arguments = new ArrayList<>(List.of(
                "serve",
                "--node-id=" + name,
                "--peers=" + peers,
                "--first-start",
                "--listen=" + clients,
                "--admin-listen=" + admin,
                "--data-dir=" + directory,
                "--end-with-process=" + ProcessHandle.current().pid()));
        if (ports.ticketing() != 0) {
            arguments.add("--ticketing-listen=" + loopback(ports.ticketing() + slot));
            arguments.add("--ticketing-slot=" + slot);
        }
        String mainClass = spec.root().userObject().getClass().getName();
        DevMember member = DevMember.start(directory, admin, mainClass, arguments, auth.asEnvironment());
        out.println(name + " pid " + member.pid() + " clients " + clients + " admin " + admin + " log " + member.log());
        out.println("  restart: " + member.restartCommand());
        out.flush();
        return member;
    }

    /** Waits until every member is ready, so one leads. */
    private static Optional<Object> awaitIdentity(List<DevMember> members, CompletableFuture<Void> stop) {
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (!stop.isDone()) {
            List<Map<String, Object>> ready = members.stream()
                    .flatMap(member -> member.statusIfReady().stream())
                    .toList();
            if (ready.size() == MEMBERS) {
                return Optional.ofNullable(ready.get(0).get("identity"));
            }
            if (System.nanoTime() - deadline > 0) {
                throw new OperatorException(
                        "The members are not ready after " + START_TIMEOUT.toSeconds() + " s. See their logs");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return Optional.empty();
    }

    private static String nameOf(int slot) {
        return "n" + (slot + 1);
    }

    private static Address loopback(int port) {
        return new Address("127.0.0.1", port);
    }
}
