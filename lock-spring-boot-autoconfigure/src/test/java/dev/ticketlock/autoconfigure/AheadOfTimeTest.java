package dev.ticketlock.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplicationAotProcessor;

/** Processes an application as a build would, compiles the result, and runs that in a JVM of its own. */
@Tag("ci")
class AheadOfTimeTest {
    @TempDir
    Path directory;

    @Test
    void aProcessedApplicationLocksAndHasItsHints() throws Exception {
        Path sources = directory.resolve("sources");
        Path resources = directory.resolve("resources");
        Path classes = directory.resolve("classes");
        String classPath = System.getProperty("java.class.path");
        String application = AheadOfTimeApplication.class.getName();
        java(
                classPath,
                SpringApplicationAotProcessor.class.getName(),
                application,
                sources.toString(),
                resources.toString(),
                classes.toString(),
                "example",
                "shop",
                "--ticketlock.addresses=127.0.0.1");

        List<String> javac = new ArrayList<>(List.of(
                "-proc:none",
                "-parameters",
                "-cp",
                classPath + File.pathSeparator + classes,
                "-d",
                classes.toString()));
        filesIn(sources).forEach(source -> javac.add(source.toString()));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)))
                .isZero();

        String output = java(
                classes + File.pathSeparator + classPath,
                "-Dspring.aot.enabled=true",
                application,
                "--ticketlock.embedded.enabled=true");
        assertThat(output).contains("AOT-processed", "Holding order:42");

        StringBuilder hints = new StringBuilder();
        for (Path file : filesIn(resources)) {
            hints.append(Files.readString(file));
        }
        assertThat(hints).contains("AheadOfTimeApplication$Order", "LockExpression$Root", "SpelNodeImpl");
    }

    private String java(String classPath, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath));
        command.addAll(List.of(arguments));
        Path log = Files.createTempFile(directory, "java", ".log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        String output = Files.readString(log);
        assertThat(process.exitValue()).as(output).isZero();
        return output;
    }

    private static List<Path> filesIn(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
