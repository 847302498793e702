package dev.ticketlock.standalone.config;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure that the operator can put right. It is shown as one line, without a stack trace. */
public final class OperatorException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final @Nullable Integer exitCode;

    public OperatorException(String message) {
        this(message, null);
    }

    public OperatorException(String message, @Nullable Throwable cause) {
        super(message, cause);
        this.exitCode = null;
    }

    /** A failure that a script must be able to tell from the command's other failures. */
    public OperatorException(int exitCode, String message) {
        super(message);
        this.exitCode = exitCode;
    }

    public Optional<Integer> exitCode() {
        return Optional.ofNullable(exitCode);
    }

    /** What failed, followed by the system's reason. */
    public static OperatorException of(String what, IOException cause) {
        return new OperatorException(what + ": " + reason(cause), cause);
    }

    /** For these types the JDK's message is only the path. */
    private static String reason(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "No such file or directory";
        }
        if (cause instanceof AccessDeniedException) {
            return "Permission denied";
        }
        if (cause instanceof FileAlreadyExistsException) {
            return "A file of that name is in the way";
        }
        String reason = cause instanceof FileSystemException named ? named.getReason() : cause.getMessage();
        return Objects.requireNonNullElse(reason, cause.getClass().getSimpleName());
    }
}
