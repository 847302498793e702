package dev.ticketlock.standalone.raft;

import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.node.DataDirectory;
import dev.ticketlock.standalone.raft.ClusterSettings.WhenEmpty;
import dev.ticketlock.standalone.raft.MemberFile.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A member's data directory: the member file, and Ratis's files beside it. Thread-safe. */
final class MemberDirectory {
    static final String MEMBER_FILE = "member";
    static final String RAFT_DIRECTORY = "raft";

    private final DataDirectory directory;
    private final String name;
    private volatile MemberFile file;

    /** @throws OperatorException if the directory is damaged, another member's, or empty without leave */
    MemberDirectory(DataDirectory directory, ClusterSettings settings) {
        this.directory = directory;
        this.name = settings.name();
        file = directory.isEmpty() ? new MemberFile(MemberId.fresh(name), Founders.UNKNOWN, Stored.NOTHING) : read();
        if (!file.id().name().equals(name)) {
            throw new OperatorException("The data directory " + directory.path() + " belongs to member "
                    + file.id().name() + ", and --node-id is " + name);
        }
        if (!file.founders().isKnown() && settings.whenEmpty() == WhenEmpty.REFUSE) {
            throw new OperatorException("The data directory " + directory.path() + " is empty. Give --first-start to"
                    + " found a cluster, or --join for a new member. If " + name + " was a member before: "
                    + howToReplace(name));
        }
        int peers = settings.peers().size();
        if (!file.founders().isKnown() && settings.whenEmpty() == WhenEmpty.FOUND && peers != 3 && peers != 5) {
            throw new OperatorException("A cluster is founded by 3 or 5 members, and --peers names " + peers);
        }
        store(file);
        directory.markInUse();
    }

    static String howToReplace(String name) {
        return "A member that has lost its data must be replaced: run `member remove " + name
                + "`, start it on an empty directory with --join, and run `member add`";
    }

    MemberId id() {
        return file.id();
    }

    Founders founders() {
        return file.founders();
    }

    Stored stored() {
        return file.stored();
    }

    Path raftDirectory() {
        return directory.path().resolve(RAFT_DIRECTORY);
    }

    /** Where Ratis keeps its term and vote. */
    Path votesFile() {
        return raftDirectory().resolve(founders().groupId().getUuid() + "/current/raft-meta");
    }

    /** Ratis stores a vote by renaming a file, which a power cut can undo until the directory is synced. */
    void syncVotes() throws IOException {
        DataDirectory.sync(votesFile().resolveSibling("."));
    }

    synchronized void record(Founders founders) {
        store(new MemberFile(file.id(), founders, file.stored()));
    }

    synchronized void record(Stored now) {
        Stored highest = new Stored(Math.max(now.term(), stored().term()), Math.max(now.index(), stored().index()));
        if (!highest.equals(stored())) {
            store(new MemberFile(file.id(), file.founders(), highest));
        }
    }

    OperatorException damaged(@Nullable String finding, @Nullable Throwable cause) {
        return new OperatorException(
                "The data directory " + directory.path() + " is damaged: " + finding + ". " + howToReplace(name),
                cause);
    }

    private MemberFile read() {
        Path path = directory.path().resolve(MEMBER_FILE);
        if (Files.notExists(path)) {
            throw damaged("it is not empty, and has no member file", null);
        }
        byte[] bytes;
        try {
            bytes = Files.readAllBytes(path);
        } catch (IOException e) {
            throw OperatorException.of("Cannot read " + path, e);
        }
        try {
            return MemberFile.parse(bytes);
        } catch (IOException e) {
            throw damaged(e.getMessage(), e);
        }
    }

    private void store(MemberFile next) {
        try {
            directory.replace(MEMBER_FILE, next.toBytes());
        } catch (IOException e) {
            throw OperatorException.of("Cannot write to the data directory " + directory.path(), e);
        }
        file = next;
    }
}
