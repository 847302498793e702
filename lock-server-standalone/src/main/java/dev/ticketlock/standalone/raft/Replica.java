package dev.ticketlock.standalone.raft;

import dev.ticketlock.protocol.Sha256;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.Reply;
import dev.ticketlock.server.table.TableSnapshot;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** This member's copy of the lock table. It changes only by committed entries and snapshots. Thread-safe. */
final class Replica {
    /** What can be known without waiting for the table, which a snapshot may hold for long. */
    record Progress(long clockNanos, long nextDeadlineNanos, long lastToken) {}

    record Digest(long appliedIndex, String sha256) {}

    private LockTable table = new LockTable();
    private long appliedIndex = -1;
    private volatile Progress progress = progressOf(table);

    /** Applies an entry, unless Raft logged it under another term than it was prepared for. */
    synchronized List<Reply> apply(Entry entry, long loggedTerm, long index) {
        appliedIndex = index;
        if (entry.term() != loggedTerm) {
            // Its leader was deposed and elected again in between, so its clock has counted time that no log has.
            return List.of();
        }
        List<Reply> replies = new ArrayList<>(entry.commands().size());
        Consumer<Reply> collect = replies::add;
        // Time moves with the first command, not before: a term's first drops the waiters before any key passes on.
        for (Command command : entry.commands()) {
            table.apply(command, entry.clockNanos(), collect);
        }
        table.advance(entry.clockNanos(), collect);
        progress = progressOf(table);
        return replies;
    }

    /** Passes one of Raft's own entries. */
    synchronized void skip(long index) {
        appliedIndex = index;
    }

    Progress progress() {
        return progress;
    }

    synchronized <T> T inspect(Function<LockTable, T> reader) {
        return reader.apply(table);
    }

    synchronized void writeTo(DataOutput out) throws IOException {
        TableSnapshot.write(table, out);
    }

    synchronized void restore(DataInput in, long index) throws IOException {
        // The heap need not hold two tables.
        table = new LockTable();
        table = TableSnapshot.read(in);
        appliedIndex = index;
        progress = progressOf(table);
    }

    /** Equal on all members at an equal index. */
    synchronized Digest digest() {
        MessageDigest sha256 = Sha256.newDigest();
        try (DataOutputStream out = new DataOutputStream(
                new BufferedOutputStream(new DigestOutputStream(OutputStream.nullOutputStream(), sha256)))) {
            writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Digest(appliedIndex, HexFormat.of().formatHex(sha256.digest()));
    }

    private static Progress progressOf(LockTable table) {
        return new Progress(table.clock(), table.nextDeadline(), table.lastToken());
    }
}
