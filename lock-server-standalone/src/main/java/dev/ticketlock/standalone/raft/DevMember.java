package dev.ticketlock.standalone.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.standalone.admin.AdminClient;
import dev.ticketlock.standalone.config.OperatorException;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One of {@code dev-cluster}'s processes. */
final class DevMember implements AutoCloseable {
    private final Process process;
    private final Path log;
    private final Address admin;
    private final String restartCommand;

    private DevMember(Process process, Path log, Address admin, String restartCommand) {
        this.process = process;
        this.log = log;
        this.admin = admin;
        this.restartCommand = restartCommand;
    }

    /** @param secrets variables that are given to the process, and never printed */
    static DevMember start(
            Path directory, Address admin, String mainClass, List<String> arguments, Map<String, String> secrets) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-X"))
                .forEach(command::add);
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath(), mainClass));
        command.addAll(arguments);
        String restart = Stream.concat(
                        secrets.keySet().stream().map(name -> name + "=..."),
                        command.stream().map(DevMember::quoted))
                .collect(Collectors.joining(" "));
        Path log = directory.resolveSibling(directory.getFileName() + ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().putAll(secrets);
        try {
            Files.createDirectories(directory);
            return new DevMember(builder.start(), log, admin, restart);
        } catch (IOException e) {
            throw OperatorException.of("Cannot start a member in " + directory, e);
        }
    }

    /** Absolute, so that the restart command works from any directory. */
    private static String classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** For a POSIX shell. */
    private static String quoted(String word) {
        return word.matches("[\\w=:,./+@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    long pid() {
        return process.pid();
    }

    Path log() {
        return log;
    }

    String restartCommand() {
        return restartCommand;
    }

    /** @throws OperatorException with the process's last words, if it has ended */
    Optional<Map<String, Object>> statusIfReady() {
        if (!process.isAlive()) {
            throw new OperatorException("A member ended. The last line of " + log + ": " + lastLine());
        }
        try {
            // Another cluster may have these ports, and then this process is about to fail.
            return Optional.of(new AdminClient(admin, null).status())
                    .filter(status -> Boolean.TRUE.equals(status.get("ready")))
                    .filter(status -> Long.valueOf(pid()).equals(status.get("pid")));
        } catch (OperatorException notListeningYet) {
            return Optional.empty();
        }
    }

    private String lastLine() {
        try {
            return new String(Files.readAllBytes(log), UTF_8).lines().reduce("", (earlier, later) -> later);
        } catch (IOException e) {
            throw OperatorException.of("Cannot read " + log, e);
        }
    }

    /** With no one left to hand over to, a graceful stop would only wait. The log on disk is always complete. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
