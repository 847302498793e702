package dev.ticketlock.standalone.admin;

import dev.ticketlock.standalone.config.Converters;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code locks} command. */
@Command(name = "locks", description = "List held keys with their token, time left, holder and waiters.")
public final class LocksCommand implements Runnable {
    public static final int DEFAULT_LIMIT = 100;
    public static final int MAX_LIMIT = 10_000;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "PREFIX", description = "Only keys that start with this.")
    private String prefix = "";

    @Mixin
    private AdminClient admin = new AdminClient();

    @Option(names = "--limit", paramLabel = "N", description = "The most keys to list, 1 to 10000. Default: 100.")
    private int limit = DEFAULT_LIMIT;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run() {
        Converters.inRange("--limit", limit, 1, MAX_LIMIT);
        Map<String, Object> answer = admin.call("locks", Map.of("prefix", prefix, "limit", String.valueOf(limit)));
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            Tables.print(out, answer, true);
        } else if (answer.get("locks") instanceof List<?> locks && !locks.isEmpty()) {
            Tables.printRows(out, locks);
            if (Boolean.TRUE.equals(answer.get("more"))) {
                out.println("More keys are held. Give a prefix, or raise --limit.");
            }
        } else {
            out.println(prefix.isEmpty() ? "No key is held." : "No key with that prefix is held.");
        }
        out.flush();
    }
}
