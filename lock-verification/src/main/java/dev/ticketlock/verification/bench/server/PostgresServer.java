package dev.ticketlock.verification.bench.server;

import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.util.FileSystemUtils;

/** One PostgreSQL that exists only for its advisory locks. */
public final class PostgresServer {
    public static final String USER = "bench";
    public static final String PASSWORD = UUID.randomUUID().toString();

    private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    private final Path executable = Program.POSTGRES.path().toRealPath();
    /** Not in the project, which the postgres user may be unable to reach. */
    private final Path home = Files.createTempDirectory("ticketlock-bench");

    private final Path log;

    private PostgresServer(Path log) throws IOException {
        this.log = log;
    }

    static Server start(Path directory) throws IOException {
        return new PostgresServer(directory.resolve("postgres.log")).start();
    }

    private Server start() throws IOException {
        Files.writeString(home.resolve("password"), PASSWORD);
        if (AS_ROOT) {
            ChildProcess.start(log, List.of("chown", "-R", "postgres", home.toString()))
                    .awaitSuccess();
        }
        run("initdb", "-U", USER, "--pwfile=password", "--auth=scram-sha-256", "--no-locale", "--no-sync")
                .awaitSuccess();
        int port = Ports.free();
        ChildProcess postgres = run(
                "postgres",
                "-h",
                Ports.LOOPBACK,
                "-p",
                String.valueOf(port),
                "-k",
                "",
                "--max_connections=200",
                "--dynamic_shared_memory_type=mmap");
        postgres.awaitOutput("ready to accept connections");
        return new Server(Ports.address(port), List.of(), () -> {
            try (postgres) {
                run("pg_ctl", "stop", "--mode=immediate").awaitSuccess();
            } finally {
                FileSystemUtils.deleteRecursively(home.toFile());
            }
        });
    }

    private ChildProcess run(String program, String... arguments) {
        List<String> command = new ArrayList<>(List.of("env", "-C", home.toString(), "PGDATA=data"));
        if (AS_ROOT) {
            // PostgreSQL does not run as root.
            command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"));
        }
        command.add(executable.resolveSibling(program).toString());
        command.addAll(List.of(arguments));
        return ChildProcess.start(log, command);
    }
}
