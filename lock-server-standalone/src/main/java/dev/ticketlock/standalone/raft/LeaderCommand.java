package dev.ticketlock.standalone.raft;

import dev.ticketlock.standalone.admin.AdminClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code leader} commands. */
@Command(name = "leader", description = "Move a cluster's leadership.")
public final class LeaderCommand {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Command(description = "Make the named member the leader, or else the follower that is furthest ahead.")
    void transfer(@Parameters(paramLabel = "ID", arity = "0..1") @Nullable String member, @Mixin AdminClient admin) {
        MemberCommand.change(spec, admin, ClusterActions.TRANSFER, member == null ? "" : Peer.parseName(member));
    }
}
