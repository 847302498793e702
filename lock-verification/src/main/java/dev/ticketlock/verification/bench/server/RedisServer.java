package dev.ticketlock.verification.bench.server;

import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Ports;
import java.nio.file.Path;
import java.util.List;

/** One Redis without persistence, which is its fastest setting. */
final class RedisServer {
    private RedisServer() {}

    static Server start(Path directory) {
        int port = Ports.free();
        ChildProcess redis = ChildProcess.start(
                directory.resolve("redis.log"),
                List.of(
                        Program.REDIS.path().toString(),
                        "--bind",
                        Ports.LOOPBACK,
                        "--port",
                        String.valueOf(port),
                        "--dir",
                        directory.toString(),
                        "--save",
                        "",
                        "--appendonly",
                        "no"));
        redis.awaitOutput("Ready to accept connections");
        return new Server(Ports.address(port), List.of(), redis::close);
    }
}
