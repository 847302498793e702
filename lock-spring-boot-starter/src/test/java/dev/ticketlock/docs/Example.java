package dev.ticketlock.docs;

import static java.util.stream.Collectors.joining;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** A block of Java in the manual: classes, members of a class, or statements. It may use what {@link Given} declares. */
record Example(String place, String code) {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final JavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);
    private static final Pattern OWN_IMPORT = Pattern.compile("(?m)^import .*;");
    private static final String IMPORTS = Stream.of(
                    "dev.ticketlock.client",
                    "dev.ticketlock.spring",
                    "java.math",
                    "java.time",
                    "java.util",
                    "java.util.concurrent",
                    "org.junit.jupiter.api",
                    "org.springframework.beans.factory.annotation",
                    "org.springframework.context.annotation",
                    "org.springframework.scheduling.annotation",
                    "org.springframework.stereotype",
                    "org.springframework.transaction.annotation",
                    "static org.assertj.core.api.Assertions")
            .map(name -> "import " + name + ".*;")
            .collect(joining());

    /** What the compiler objects to, with lines counted from the block's fence. */
    List<String> errors() throws IOException {
        String body = OWN_IMPORT.matcher(code).replaceAll("");
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        task(body, found).parse();
        String members = found.getDiagnostics().isEmpty()
                ? body
                : "Object statements() throws Exception { if (true) {" + body + "} return null; }";
        found = new DiagnosticCollector<>();
        task(members, found).analyze();
        return found.getDiagnostics().stream()
                .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
                .map(problem -> place + " +" + problem.getLineNumber() + ": " + problem.getMessage(Locale.ROOT))
                .toList();
    }

    private JavacTask task(String members, DiagnosticCollector<JavaFileObject> found) {
        String ownImports =
                OWN_IMPORT.matcher(code).results().map(MatchResult::group).collect(joining());
        String source = "package dev.ticketlock.docs;" + IMPORTS + ownImports + "abstract class Block extends Given {"
                + members + "}";
        JavaFileObject file = new SimpleJavaFileObject(URI.create("string:///Block.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return source;
            }
        };
        return (JavacTask) JAVAC.getTask(null, FILES, found, List.of("-proc:none"), null, List.of(file));
    }

    @Override
    public String toString() {
        return place;
    }
}
