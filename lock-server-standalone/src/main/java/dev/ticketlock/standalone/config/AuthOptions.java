package dev.ticketlock.standalone.config;

import dev.ticketlock.protocol.AuthToken;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The auth tokens. Every command reads the same options, so a shell that can start a server can also query it. */
public final class AuthOptions {
    private static final String LIST = "--auth-tokens";
    private static final String FILE = "--auth-tokens-file";

    @Option(
            names = {LIST, "--auth-token"},
            paramLabel = "TOKENS",
            description =
                    "Shared secrets of at least 16 bytes, separated by commas. A server accepts each;"
                            + " other commands use the first. Other users can read a command line: prefer the variable or the file.")
    private @Nullable String list;

    @Option(
            names = {FILE, "--auth-token-file"},
            paramLabel = "FILE",
            description = "The same, one a line, from a file. A server follows its changes.")
    private @Nullable Path file;

    /**
     * The current tokens, which are none only if neither option is given.
     *
     * @throws OperatorException if one is too short, or the file is unreadable or empty
     */
    public Supplier<List<AuthToken>> tokens() {
        Supplier<List<String>> secrets = secrets();
        return () -> secrets.get().stream().map(AuthToken::of).toList();
    }

    /** The same as text, which is what a client takes. */
    public Supplier<List<String>> secrets() {
        Path path = file;
        if (path != null && list != null) {
            throw new OperatorException(
                    "Give " + Environment.describe(LIST) + " or " + Environment.describe(FILE) + ", not both");
        }
        if (path != null) {
            return Reloading.of(
                    List.of(path),
                    contents -> parse(withoutComments(contents.getOrDefault(path, "")), path.toString()));
        }
        List<String> fixed = list == null ? List.of() : parse(list, Environment.describe(LIST));
        return () -> fixed;
    }

    /** The variables that give a child process the same tokens. */
    public Map<String, String> asEnvironment() {
        if (file != null) {
            return Map.of(Environment.variableOf(FILE), file.toAbsolutePath().toString());
        }
        return list == null ? Map.of() : Map.of(Environment.variableOf(LIST), list);
    }

    /** A comment must never become a token that anyone could guess. */
    private static String withoutComments(String text) {
        return text.replaceAll("(?m)^\\h*#.*", "");
    }

    private static List<String> parse(String text, String source) {
        try {
            List<String> tokens = Arrays.stream(text.split("[,\\r\\n]"))
                    .filter(secret -> !secret.isBlank())
                    .toList();
            if (tokens.isEmpty()) {
                throw new OperatorException(source + " holds no auth token");
            }
            tokens.forEach(AuthToken::of);
            return tokens;
        } catch (IllegalArgumentException e) {
            throw new OperatorException(source + ": " + e.getMessage(), e);
        }
    }
}
