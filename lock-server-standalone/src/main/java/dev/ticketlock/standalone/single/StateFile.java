package dev.ticketlock.standalone.single;

import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.TableSnapshot;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.node.DataDirectory;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The stored form: a magic number, the version, the reservation, the whole table if the server stopped cleanly, and a
 * CRC-32C of all that.
 */
final class StateFile {
    static final String NAME = "state";
    private static final int MAGIC = 0x544C5354; // TLST
    private static final int VERSION = 1;

    private final DataDirectory directory;

    /** A table is there only after a clean stop. */
    record Contents(Reservation reservation, @Nullable LockTable table) {}

    StateFile(DataDirectory directory) {
        this.directory = directory;
    }

    Path path() {
        return directory.path().resolve(NAME);
    }

    void write(Contents contents) throws IOException {
        directory.replace(NAME, file -> {
            CheckedOutputStream checked = new CheckedOutputStream(file, new CRC32C());
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(checked));
            out.writeInt(MAGIC);
            out.writeInt(VERSION);
            out.writeLong(contents.reservation().tokenCeiling());
            out.writeInt(contents.reservation().leaseSeconds());
            LockTable table = contents.table();
            out.writeBoolean(table != null);
            if (table != null) {
                TableSnapshot.write(table, out);
            }
            out.flush();
            out.writeInt((int) checked.getChecksum().getValue());
            out.flush();
        });
    }

    /** Throws an {@link OperatorException} unless the file is there and whole. */
    Contents read() {
        try {
            verifyChecksum();
            try (DataInputStream in = new DataInputStream(open())) {
                if (in.readInt() != MAGIC) {
                    throw refusal("is damaged, or is another program's");
                }
                int version = in.readInt();
                if (version != VERSION) {
                    throw new OperatorException("The state file " + path() + " has format " + version
                            + ", and this release reads format " + VERSION + ". Start the release that wrote it");
                }
                Reservation reservation = new Reservation(in.readLong(), in.readInt());
                return new Contents(reservation, in.readBoolean() ? TableSnapshot.read(in) : null);
            }
        } catch (NoSuchFileException e) {
            throw refusal("is missing, and only an empty directory is a first start");
        } catch (EOFException e) {
            throw refusal("is damaged: it is cut short");
        } catch (IOException e) {
            throw OperatorException.of("Cannot read the state file " + path(), e);
        }
    }

    /** A pass of its own, so that no damaged length or count is ever acted on. */
    private void verifyChecksum() throws IOException {
        try (CheckedInputStream checked = new CheckedInputStream(open(), new CRC32C())) {
            checked.skipNBytes(Files.size(path()) - Integer.BYTES);
            int actual = (int) checked.getChecksum().getValue();
            if (new DataInputStream(checked).readInt() != actual) {
                throw refusal("is damaged: its checksum does not match");
            }
        }
    }

    private InputStream open() throws IOException {
        return new BufferedInputStream(Files.newInputStream(path()));
    }

    private OperatorException refusal(String problem) {
        return new OperatorException("The state file " + path() + " " + problem
                + ". To start afresh, wait 250 s for old leases to end, then use an empty --data-dir"
                + " with --token-floor at or above every token issued so far");
    }
}
