package dev.ticketlock.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ticketlock.protocol.Printable;
import dev.ticketlock.standalone.admin.LocksCommand;
import dev.ticketlock.standalone.admin.StatusCommand;
import dev.ticketlock.standalone.config.Converters;
import dev.ticketlock.standalone.config.Environment;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.config.StopSignal;
import dev.ticketlock.standalone.raft.DevClusterCommand;
import dev.ticketlock.standalone.raft.LeaderCommand;
import dev.ticketlock.standalone.raft.MemberCommand;
import dev.ticketlock.standalone.run.RunCommand;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. Whatever an operator can put right is one line on standard error and a non-zero exit code. */
@Command(
        name = "ticketlock",
        description = "The TicketLock server and its tools.",
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        footer = "%nEach option is also a variable: --auth-tokens-file is TICKETLOCK_AUTH_TOKENS_FILE.",
        subcommands = {
            ServeCommand.class,
            StatusCommand.class,
            LocksCommand.class,
            DevClusterCommand.class,
            MemberCommand.class,
            LeaderCommand.class,
            RunCommand.class,
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean showVersion;

    private Main() {}

    public static void main(String[] args) {
        StopSignal.exit(commandLine(System.getenv()).execute(args.length == 0 ? new String[] {"--help"} : args));
    }

    static CommandLine commandLine(Map<String, String> variables) {
        CommandLine commandLine = new CommandLine(new Main())
                .setDefaultValueProvider(new Environment(variables))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setExecutionStrategy(Main::execute)
                .setParameterExceptionHandler((problem, args) -> reportUsage(problem))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof OperatorException problem)) {
                        throw failure;
                    }
                    report(command, String.valueOf(failure.getMessage()));
                    return problem.exitCode().orElse(command.getCommandSpec().exitCodeOnExecutionException());
                });
        commandLine.getCommandSpec().version("TicketLock " + version());
        Converters.registerOn(commandLine);
        return commandLine;
    }

    static String version() {
        return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    /** Java reads arguments in the locale's encoding, and cron's is ASCII. A garbled key would be another lock. */
    private static int execute(ParseResult parsed) {
        for (CommandLine command : parsed.asCommandLineList()) {
            for (ArgSpec argument : command.getCommandSpec().args()) {
                Object value = argument.getValue();
                if (String.valueOf(value).contains("\uFFFD")) {
                    String name = argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
                    throw new ParameterException(
                            command, name + " has characters that the locale cannot represent. Set LC_ALL=C.UTF-8");
                }
            }
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    private static int reportUsage(ParameterException problem) {
        String message = String.valueOf(problem.getMessage());
        if (problem instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // The value of a misspelt option, or the second token of a list with a space in it, is a secret.
            String first = unmatched.getUnmatched().get(0).replaceFirst("(?s)=.*", "");
            message =
                    first.startsWith("-") || first.length() < 16 ? "Unexpected '" + first + "'" : "Unexpected argument";
        } else if (problem.getArgSpec() instanceof OptionSpec option) {
            message = message.replace(
                    "option '" + option.longestName() + "'", Environment.describe(option.longestName()));
        }
        CommandLine command = problem.getCommandLine();
        report(command, message + ". See `" + command.getCommandSpec().qualifiedName() + " --help`");
        return command.getCommandSpec().exitCodeOnInvalidInput();
    }

    private static void report(CommandLine command, String message) {
        // Piece by piece, as Printable would cut a message with two paths in it.
        String line = message.codePoints()
                .mapToObj(point -> Printable.of(Character.toString(point)))
                .collect(Collectors.joining());
        command.getErr().println("ticketlock: " + line);
    }
}
