package dev.ticketlock.standalone.raft;

import dev.ticketlock.standalone.admin.AdminClient;
import dev.ticketlock.standalone.admin.Tables;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code member} commands. */
@Command(name = "member", description = "Add, remove or compare the members of a cluster.")
public final class MemberCommand {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Command(description = "Give a vote to a node that was started with --join, once it has caught up.")
    void add(@Parameters(paramLabel = "ID=HOST:PORT") String member, @Mixin AdminClient admin) {
        change(spec, admin, ClusterActions.ADD, Peer.parse(member).toString());
    }

    @Command(description = "Take a member out of the cluster. If it still runs, it exits.")
    void remove(@Parameters(paramLabel = "ID") String member, @Mixin AdminClient admin) {
        change(spec, admin, ClusterActions.REMOVE, Peer.parseName(member));
    }

    @Command(description = "Show a hash of one member's lock table. At an equal index, all members have the same.")
    void digest(@Mixin AdminClient admin, @Option(names = "--json", description = "Print JSON.") boolean json) {
        Tables.print(spec.commandLine().getOut(), admin.call(ClusterActions.DIGEST, Map.of()), json);
    }

    static void change(CommandSpec spec, AdminClient admin, String action, String member) {
        Map<String, Object> answer = admin.call(action, Map.of(ClusterActions.MEMBER, member));
        spec.commandLine().getOut().println(answer.get(ClusterActions.OUTCOME));
    }
}
