package dev.ticketlock.standalone.config;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gives each option that is not on the command line the value of its {@code TICKETLOCK_*} variable. */
public final class Environment implements CommandLine.IDefaultValueProvider {
    private static final String PREFIX = "TICKETLOCK_";

    /** What Kubernetes injects for a Service whose name starts with ours, such as TICKETLOCK_PORT=tcp://10.0.0.1:5225. */
    private static final Pattern SERVICE_LINK =
            Pattern.compile("\\w+_PORT=(tcp|udp|sctp)://.*|\\w+_(SERVICE_(HOST|PORT)|PORT_\\d+_(TCP|UDP|SCTP))\\w*=.*");

    private final Map<String, String> variables;

    public Environment(Map<String, String> variables) {
        this.variables = variables;
    }

    public static String variableOf(String option) {
        return PREFIX + option.substring(2).toUpperCase(Locale.ROOT).replace('-', '_');
    }

    /** The option and its variable, for a message: the operator may have used either. */
    public static String describe(String option) {
        return option + " (" + variableOf(option) + ")";
    }

    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
        if (argument instanceof OptionSpec option) {
            for (String name : variablesOf(option)) {
                if (isSetting(name)) {
                    return variables.getOrDefault(name, "").strip();
                }
            }
        }
        return null;
    }

    /** The variables that look like ours and that no command reads: probably misspelt. */
    public List<String> unknownTo(CommandLine root) {
        Set<String> known = new HashSet<>();
        collectVariables(root, known);
        return variables.keySet().stream()
                .filter(name -> name.startsWith(PREFIX) && isSetting(name) && !known.contains(name))
                .sorted()
                .toList();
    }

    private static void collectVariables(CommandLine command, Set<String> names) {
        command.getCommandSpec().options().forEach(option -> names.addAll(variablesOf(option)));
        command.getSubcommands().values().forEach(subcommand -> collectVariables(subcommand, names));
    }

    private static List<String> variablesOf(OptionSpec option) {
        return Arrays.stream(option.names())
                .filter(name -> name.startsWith("--") && !option.usageHelp() && !option.versionHelp())
                .map(Environment::variableOf)
                .toList();
    }

    private boolean isSetting(String name) {
        String value = variables.getOrDefault(name, "");
        return !value.isBlank() && !SERVICE_LINK.matcher(name + "=" + value).matches();
    }
}
