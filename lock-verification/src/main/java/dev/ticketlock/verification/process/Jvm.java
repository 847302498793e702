package dev.ticketlock.verification.process;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Command lines for a child JVM of the same installation as this one. */
public record Jvm(List<String> options) {
    public static final Jvm DEFAULT = new Jvm(List.of());

    /** Starts quickly and leaves the cores to others, at the cost of peak speed. */
    public static final Jvm LIGHT =
            DEFAULT.with("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx256m");

    public Jvm with(String... more) {
        return new Jvm(Stream.concat(options.stream(), Stream.of(more)).toList());
    }

    /** Runs a class from this process's class path. */
    public List<String> main(Class<?> mainClass, List<String> arguments) {
        return command(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()), arguments);
    }

    /** Runs the jar that a system property names. The scripts set {@code ticketlock.jar} and {@code shop.jar}. */
    public List<String> jar(String property, List<String> arguments) {
        String jar = System.getProperty(property, "");
        if (!Files.isRegularFile(Path.of(jar))) {
            throw new IllegalStateException("-D" + property + " must name a jar, but is '" + jar + "'");
        }
        return command(List.of("-jar", jar), arguments);
    }

    /** Runs the server's executable. */
    public List<String> ticketLock(List<String> arguments) {
        return jar("ticketlock.jar", arguments);
    }

    private List<String> command(List<String> program, List<String> arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.of(List.of(java), options, program, arguments)
                .flatMap(List::stream)
                .toList();
    }
}
