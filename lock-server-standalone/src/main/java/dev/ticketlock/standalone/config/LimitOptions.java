package dev.ticketlock.standalone.config;

import dev.ticketlock.server.ServerLimits;
import picocli.CommandLine.Option;

/** The server's hard limits. */
public final class LimitOptions {
    private static final int MAX = 100_000_000;
    private final ServerLimits defaults = ServerLimits.defaults();

    @Option(
            names = "--max-connections",
            paramLabel = "N",
            description = "Client connections. Each limit is 1 to 100000000. Default: 10000.")
    private long connections = defaults.connections();

    @Option(
            names = "--max-keys",
            paramLabel = "N",
            description = "Keys in use. Default: 2000000, or what fits a third of the heap.")
    private long keys = defaults.keys();

    @Option(names = "--max-acquires", paramLabel = "N", description = "Acquires in progress. Default: 250000.")
    private long acquires = defaults.acquires();

    @Option(
            names = "--max-acquires-per-connection",
            paramLabel = "N",
            description = "The same on one connection. Default: 65536.")
    private long acquiresPerConnection = defaults.acquiresPerConnection();

    @Option(names = "--max-waiters", paramLabel = "N", description = "Waiting acquires. Default: 200000.")
    private long waiters = defaults.waiters();

    @Option(names = "--max-waiters-per-key", paramLabel = "N", description = "The same for one key. Default: 20000.")
    private long waitersPerKey = defaults.waitersPerKey();

    /** Throws an {@link OperatorException} if one is out of range. */
    public ServerLimits limits() {
        return new ServerLimits(
                checked("--max-connections", connections),
                checked("--max-keys", keys),
                checked("--max-acquires", acquires),
                checked("--max-acquires-per-connection", acquiresPerConnection),
                checked("--max-waiters", waiters),
                checked("--max-waiters-per-key", waitersPerKey));
    }

    private static int checked(String option, long limit) {
        return (int) Converters.inRange(option, limit, 1, MAX);
    }
}
