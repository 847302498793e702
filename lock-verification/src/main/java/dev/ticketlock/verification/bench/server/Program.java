package dev.ticketlock.verification.bench.server;

import dev.ticketlock.verification.process.ChildProcess;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A program that the benchmark needs and Maven cannot bring. */
public enum Program {
    REDIS("redis-server", "Redis", "run `sudo apt-get install redis-server`"),
    POSTGRES("postgres", "PostgreSQL", "run `sudo apt-get install postgresql`"),
    ETCD("etcd", "etcd", "run `sudo apt-get install etcd-server`"),
    CARGO("cargo", "Cargo", "install Rust with rustup"),
    JAVA_25("java", "Java 25", "install it, and set `JAVA25_HOME` unless it is in `/usr/lib/jvm`");

    private final String command;
    private final String title;
    private final String remedy;

    Program(String command, String title, String remedy) {
        this.command = command;
        this.title = title;
        this.remedy = remedy;
    }

    /** Its absence, with the remedy. */
    public Optional<String> obstacle() {
        return find().isPresent() ? Optional.empty() : Optional.of(title + " was not found: " + remedy);
    }

    /** For example "etcd 3.4.23". It must be installed. */
    public String version(Path log) {
        try (ChildProcess child = ChildProcess.start(log, List.of(path().toString(), "--version"))) {
            child.awaitSuccess();
            return (this == JAVA_25 ? "Java" : title) + " "
                    + child.awaitOutput("\\d+(\\.\\d+)*").group();
        }
    }

    /** It must be installed. */
    public Path path() {
        return find().orElseThrow();
    }

    private Optional<Path> find() {
        Stream<Path> directories = switch (this) {
            case JAVA_25 ->
                Stream.concat(
                        Stream.ofNullable(System.getenv("JAVA25_HOME")).map(home -> Path.of(home, "bin")),
                        binariesBelow("/usr/lib/jvm", ".*-25\\b.*"));
            case POSTGRES -> Stream.concat(binariesBelow("/usr/lib/postgresql", "\\d+"), searchPath());
            default -> searchPath();
        };
        return directories
                .map(directory -> directory.resolve(command))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Stream<Path> searchPath() {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator)).map(Path::of);
    }

    /** Debian keeps some programs off the path, in a directory for each version. The newest comes first. */
    private static Stream<Path> binariesBelow(String parent, String versionRegex) {
        return Stream.ofNullable(new File(parent).list((directory, name) -> name.matches(versionRegex)))
                .flatMap(Arrays::stream)
                .sorted(Comparator.reverseOrder())
                .map(version -> Path.of(parent, version, "bin"));
    }
}
