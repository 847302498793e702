package dev.ticketlock.standalone.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ticketlock.protocol.Printable;
import dev.ticketlock.standalone.config.OperatorException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/**
 * A directory that this process alone uses. Its lock file also names the mode that has stored something here, so that
 * neither the other mode nor a deleted state passes for a first start.
 */
public final class DataDirectory implements AutoCloseable {
    private static final String LOCK_FILE = "ticketlock.lock";
    private static final String TEMPORARY_SUFFIX = ".tmp";
    private static final String MARK_PREFIX = "ticketlock/1 ";
    private static final int MAX_MARK_BYTES = 64;

    private final Path path;
    private final String mark;
    // The only descriptor of the file: closing any other would drop a POSIX lock.
    private final FileChannel lockFile;
    private final boolean empty;

    /** Writes a file's bytes. It flushes what it buffers, and leaves the stream open. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private DataDirectory(Path path, String mode, FileChannel lockFile) throws IOException {
        this.path = path;
        this.mark = MARK_PREFIX + mode;
        this.lockFile = lockFile;
        if (lockFile.tryLock() == null) {
            throw new OperatorException("Another process is using the data directory " + path
                    + ". Stop it, or give this server its own --data-dir");
        }
        String found = new String(Channels.newInputStream(lockFile).readNBytes(MAX_MARK_BYTES), UTF_8).strip();
        if (!found.isEmpty() && !found.equals(mark)) {
            throw new OperatorException("The data directory " + path + " is marked as '"
                    + Printable.of(found.replace(MARK_PREFIX, "")) + "', and this server's mode is '" + mode
                    + "'. Start it as before, or give it another --data-dir");
        }
        try (Stream<Path> entries = Files.list(path)) {
            this.empty = found.isEmpty() && entries.allMatch(DataDirectory::holdsNoState);
        }
        // An old lock file can be writable in a directory that is not.
        Files.delete(Files.write(path.resolve("probe" + TEMPORARY_SUFFIX), new byte[1]));
    }

    /**
     * Creates the directory if need be, and locks it.
     *
     * @throws OperatorException if it is unwritable, in use, or another mode's
     */
    public static DataDirectory open(Path directory, String mode) {
        Path path = directory.toAbsolutePath().normalize();
        try {
            createDurably(path);
            FileChannel lockFile = FileChannel.open(path.resolve(LOCK_FILE), CREATE, READ, WRITE);
            try {
                return new DataDirectory(path, mode, lockFile);
            } catch (IOException | RuntimeException e) {
                lockFile.close();
                throw e;
            }
        } catch (IOException e) {
            throw unwritable(path, e);
        }
    }

    public Path path() {
        return path;
    }

    /** Whether nothing had ever been stored here when it was opened. */
    public boolean isEmpty() {
        return empty;
    }

    /** To be called once the first state is durable. Repeating it is harmless. */
    public void markInUse() {
        try {
            lockFile.write(ByteBuffer.wrap((mark + "\n").getBytes(UTF_8)), 0);
            lockFile.force(true);
        } catch (IOException e) {
            throw unwritable(path, e);
        }
    }

    /** Replaces a file so that a crash leaves the old content or the new. The new one is durable on return. */
    public void replace(String name, byte[] content) throws IOException {
        replace(name, out -> out.write(content));
    }

    /** The same for content that is too large to hold in memory. */
    public void replace(String name, Content content) throws IOException {
        Path temporary = path.resolve(name + TEMPORARY_SUFFIX);
        try (FileChannel file = FileChannel.open(temporary, CREATE, WRITE, TRUNCATE_EXISTING)) {
            content.writeTo(Channels.newOutputStream(file));
            file.force(true);
        }
        Files.move(temporary, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        sync(path);
    }

    @Override
    public void close() {
        try {
            lockFile.close();
        } catch (IOException e) {
            throw unwritable(path, e);
        }
    }

    private static void createDurably(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            createDurably(parent);
            Files.createDirectories(directory);
            sync(parent);
        }
    }

    /** Makes the names in a directory durable. */
    public static void sync(Path directory) throws IOException {
        // Windows cannot open a directory, and journals a rename by itself.
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel entries = FileChannel.open(directory, READ)) {
                entries.force(true);
            }
        }
    }

    private static boolean holdsNoState(Path entry) {
        String name = entry.getFileName().toString();
        return name.equals(LOCK_FILE) || name.equals("lost+found") || name.endsWith(TEMPORARY_SUFFIX);
    }

    private static OperatorException unwritable(Path path, IOException cause) {
        return OperatorException.of("Cannot write to the data directory " + path, cause);
    }
}
