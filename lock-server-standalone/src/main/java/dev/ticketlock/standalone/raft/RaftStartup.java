package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.raft.MemberFile.Stored;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage.StartupOption;
import org.apache.ratis.thirdparty.com.google.common.base.Throwables;
import org.jspecify.annotations.Nullable;

/** Starts Ratis on a directory, and refuses one that has lost anything: by itself Ratis would start afresh. */
final class RaftStartup {
    private RaftStartup() {}

    static RaftServer.Division start(
            ClusterSettings settings, MemberDirectory directory, TableStateMachine machine, RaftTransport transport) {
        RaftGroup group = RaftGroup.valueOf(directory.founders().groupId(), firstMembers(settings, directory));
        if (!directory.stored().equals(Stored.NOTHING) && Files.notExists(directory.votesFile())) {
            throw directory.damaged("the record of its votes is missing", null);
        }
        RaftServer server = null;
        try {
            server = RaftServer.newBuilder()
                    .setServerId(directory.id().raftId())
                    .setGroup(group)
                    .setOption(StartupOption.RECOVER)
                    .setStateMachine(machine)
                    .setProperties(RaftTuning.properties(settings, directory.raftDirectory()))
                    .setParameters(RaftTransportType.parametersFor(transport))
                    .build();
            server.start();
            RaftServer.Division division = server.getDivision(group.getGroupId());
            checkNothingLost(division, machine.snapshotIndex(), directory.stored());
            return division;
        } catch (IOException | RuntimeException e) {
            closeAfter(e, server);
            Throwable cause = Throwables.getRootCause(e);
            throw cause instanceof FileSystemException refused
                    ? OperatorException.of("Cannot use " + refused.getFile(), refused)
                    : directory.damaged(cause.getMessage(), e);
        }
    }

    /** The members until the log says otherwise. A node that joined learns them from the leader. */
    private static List<RaftPeer> firstMembers(ClusterSettings settings, MemberDirectory directory) {
        List<MemberId> founders = directory.founders().members();
        List<RaftPeer> members = new ArrayList<>();
        for (MemberId founder : founders.contains(directory.id()) ? founders : List.<MemberId>of()) {
            Address address = settings.peers().get(founder.name());
            if (address != null) {
                members.add(founder.at(address));
            } else if (directory.stored().index() < 0) {
                throw new OperatorException("--peers must name the founder " + founder.name());
            }
        }
        return members;
    }

    private static void checkNothingLost(RaftServer.Division division, long snapshotIndex, Stored stored)
            throws IOException {
        RaftLog log = division.getRaftLog();
        long lastIndex = Math.max(snapshotIndex, log.getNextIndex() - 1);
        if (log.getStartIndex() > snapshotIndex + 1) {
            throw new IOException("entries " + (snapshotIndex + 1) + " to " + (log.getStartIndex() - 1)
                    + " are in neither its log nor a snapshot");
        }
        if (lastIndex < stored.index()) {
            throw new IOException("its log ends at entry " + lastIndex + ", and had reached " + stored.index());
        }
        if (log.loadMetadata().getTerm() < stored.term()) {
            throw new IOException("its term has fallen below " + stored.term());
        }
        if (stored.index() >= 0 && division.getRaftConf().getLogEntryIndex() < 0) {
            throw new IOException("its list of members is missing");
        }
    }

    private static void closeAfter(Exception failure, @Nullable RaftServer server) {
        try {
            if (server != null) {
                server.close();
            }
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }
}
