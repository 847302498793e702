package dev.ticketlock.standalone.raft;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.ticketlock.standalone.node.DataDirectory;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.ratis.io.MD5Hash;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.MD5FileUtil;

/** A replica as a file. Its checksum is in the file beside it that Ratis also checks a transfer against. */
final class SnapshotFile {
    private static final int VERSION = 1;

    private SnapshotFile() {}

    static SingleFileSnapshotInfo write(Replica replica, TermIndex position, File file) throws IOException {
        // One name for all, so that crashes leave at most one behind.
        Path draft = file.toPath().resolveSibling("draft");
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
            out.writeByte(VERSION);
            out.writeLong(position.getIndex());
            replica.writeTo(out);
        }
        sync(draft);
        MD5Hash checksum = MD5FileUtil.computeMd5ForFile(draft.toFile());
        // The checksum first: then a snapshot without one is damage, never a crash.
        MD5FileUtil.saveMD5File(file, checksum);
        Files.move(draft, file.toPath(), StandardCopyOption.ATOMIC_MOVE);
        // The log is purged next.
        DataDirectory.sync(draft.resolveSibling("."));
        return new SingleFileSnapshotInfo(new FileInfo(file.toPath(), checksum), position);
    }

    static void read(SingleFileSnapshotInfo snapshot, Replica replica) throws IOException {
        Path path = snapshot.getFile().getPath();
        if (!MD5FileUtil.computeMd5ForFile(path.toFile())
                .equals(snapshot.getFile().getFileDigest())) {
            throw new IOException(path.getFileName() + " does not match its checksum");
        }
        // Ratis does not sync a snapshot that it has received.
        sync(path);
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(path)))) {
            int version = in.readUnsignedByte();
            if (version != VERSION) {
                throw new IOException(
                        path.getFileName() + " has format " + version + ", and this release reads " + VERSION);
            }
            if (in.readLong() != snapshot.getIndex()) {
                throw new IOException(path.getFileName() + " is not the snapshot that its name says");
            }
            replica.restore(in, snapshot.getIndex());
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path, WRITE)) {
            file.force(true);
        }
    }
}
