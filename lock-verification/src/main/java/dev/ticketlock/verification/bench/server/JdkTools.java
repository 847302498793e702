package dev.ticketlock.verification.bench.server;

import dev.ticketlock.verification.process.ChildProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command-line tools of this JVM's installation. */
public final class JdkTools {
    private JdkTools() {}

    /** Runs a tool to its successful end, with its log in the directory, and returns its output. */
    public static String run(Path directory, String tool, String... arguments) {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", tool).toString());
        try (ChildProcess child = ChildProcess.start(directory.resolve(tool + ".log"), command)) {
            child.awaitSuccess();
            return child.output();
        }
    }
}
