package dev.ticketlock.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.standalone.config.Environment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class SettingsTest {
    private static final Map<String, String> SERVICE_LINKS = Map.of(
            "TICKETLOCK_PORT", "tcp://10.0.0.11:5225",
            "TICKETLOCK_ADMIN_PORT", "tcp://10.0.0.12:5280",
            "TICKETLOCK_PORT_5225_TCP_ADDR", "10.0.0.11",
            "TICKETLOCK_SERVICE_HOST", "10.0.0.11",
            "TICKETLOCK_SERVICE_PORT_LOCKS", "5225");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            serve --max-keys 0                    | 1   | --max-keys (TICKETLOCK_MAX_KEYS) must be from 1 to 100000000, not 0
            serve --max-waiters 99999999999       | 1   | --max-waiters (TICKETLOCK_MAX_WAITERS) must be from 1 to 100000000
            serve --max-keys many                 | 2   | --max-keys (TICKETLOCK_MAX_KEYS): 'many' is not a whole number
            serve --token-floor -1                | 1   | (TICKETLOCK_TOKEN_FLOOR) must be from 0 to 9000000000000000000
            serve --listen 127.0.0.1:70000        | 2   | a port up to 65535
            serve --listen 5225                   | 2   | '5225' lacks a host
            serve --listen 0.0.0.0:0              | 1   | --listen (TICKETLOCK_LISTEN) is 0.0.0.0:0, which other machines
            serve --admin-listen [::]:0           | 1   | accept the risk with --insecure
            serve --ticketing-listen 0.0.0.0:0    | 1   | and no auth token is set
            serve --auth-tokens tiny-secret       | 1   | (TICKETLOCK_AUTH_TOKENS): An auth token needs at least 16 bytes
            serve --auth-tokens ,                 | 1   | holds no auth token
            serve --auth-tokens-file absent       | 1   | Cannot read absent: No such file
            serve --auth-tokens a --auth-tokens-file b | 1 | not both
            serve --auth-tokns=a-long-enough-secret    | 2 | Unexpected '--auth-tokns'
            serve --auth-tokens a, a-long-enough-secret | 2 | Unexpected argument
            serve --tls-client-ca ca.pem          | 1   | TLS needs both --tls-cert
            serve --log-level loud                | 2   | (TICKETLOCK_LOG_LEVEL)
            locks --limit 10001                   | 1   | must be from 1 to 10000
            run --lease 5m key -- true            | 125 | --lease (TICKETLOCK_LEASE) must be from 1 to 250, not 300
            run --wait soon key -- true           | 125 | 'soon' is not a time
            run --addresses http://a key -- true  | 125 | is not an address
            run --tls-client-cert a key -- true   | 125 | needs both
            run key                               | 125 | Missing required parameter: 'COMMAND'
            sevre                                 | 2   | Unexpected 'sevre'
            """)
    void aBadSettingIsOneLineAndTouchesNothing(String line, int exitCode, String message, @TempDir Path directory) {
        Map<String, String> variables = Map.of(
                "TICKETLOCK_DATA_DIR", directory.toString(),
                "TICKETLOCK_LISTEN", "127.0.0.1:0",
                "TICKETLOCK_ADMIN_LISTEN", "127.0.0.1:0");

        Tool result = Tool.run(variables, line.split(" "));

        assertThat(result.err()).startsWith("ticketlock: ").contains(message).hasLineCount(1);
        assertThat(result.err()).doesNotContain("-secret");
        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aBadVariableIsNamed() {
        assertThat(Tool.run(Map.of("TICKETLOCK_INSECURE", "per\nhaps"), "serve").err())
                .contains("TICKETLOCK_INSECURE")
                .hasLineCount(1);
    }

    @Test
    void textThatTheLocaleGarbledIsRefusedRatherThanLockedOrTrusted() {
        String garbled = "\uFFFD".repeat(9);

        assertThat(Tool.run("run", garbled, "true").err()).contains("KEY has characters", "LC_ALL");
        assertThat(Tool.run("run", "key", "cat", garbled).err()).contains("COMMAND has characters");
        assertThat(Tool.run(Map.of("TICKETLOCK_AUTH_TOKENS", garbled), "serve").err())
                .contains("--auth-tokens has characters");
    }

    @Test
    void variablesAreReadAsPeopleTypeThemAndYieldToOptions() {
        CommandSpec serve = parse(
                Map.of(
                        "TICKETLOCK_LISTEN", " localhost \n",
                        "TICKETLOCK_ADMIN_LISTEN", "[::1]",
                        "TICKETLOCK_INSECURE", "TRUE",
                        "TICKETLOCK_LOG_LEVEL", "Warn",
                        "TICKETLOCK_DATA_DIR", "",
                        "TICKETLOCK_AUTH_TOKEN", "pa$$word-${with}-signs",
                        "TICKETLOCK_MAX_KEYS", "not even a number"),
                "serve",
                "--max-keys=7");

        assertThat(valueOf(serve, "--listen")).isEqualTo(new Address("localhost", 5225));
        assertThat(valueOf(serve, "--admin-listen")).isEqualTo(new Address("::1", 5280));
        assertThat(valueOf(serve, "--insecure")).isEqualTo(true);
        assertThat(valueOf(serve, "--log-level")).hasToString("WARN");
        assertThat(valueOf(serve, "--data-dir")).isEqualTo(Path.of("ticketlock-data"));
        assertThat(valueOf(serve, "--auth-tokens")).isEqualTo("pa$$word-${with}-signs");
        assertThat(valueOf(serve, "--max-keys")).hasToString("7");
    }

    @Test
    void theDefaultsAreOnLoopback() {
        CommandSpec serve = parse(SERVICE_LINKS, "serve");

        assertThat(valueOf(serve, "--listen")).hasToString("127.0.0.1:5225");
        assertThat(valueOf(serve, "--admin-listen")).hasToString("127.0.0.1:5280");
        assertThat(valueOf(serve, "--ticketing-listen")).isNull();
    }

    @Test
    void whatKubernetesInjectsIsNeitherASettingNorAMistake() {
        Environment environment = new Environment(SERVICE_LINKS);

        assertThat(environment.defaultValue(
                        CommandLine.Model.OptionSpec.builder("--port").build()))
                .isNull();
        assertThat(environment.unknownTo(Main.commandLine(Map.of()))).isEmpty();
        assertThat(new Environment(Map.of("TICKETLOCK_LISEN", "a", "TICKETLOCK_LEASE", "1", "HOME", "/"))
                        .unknownTo(Main.commandLine(Map.of())))
                .containsExactly("TICKETLOCK_LISEN");
    }

    @Test
    void theCommandOfRunIsLeftAsItIs() {
        CommandSpec run = parse(Map.of(), "run", "key", "--lease", "2M", "--", "ls", "--lease", "@file", "--", "-h");

        assertThat(valueOf(run, "--lease")).isEqualTo(Duration.ofMinutes(2));
        assertThat(run.positionalParameters().get(1).originalStringValues())
                .containsExactly("ls", "--lease", "@file", "--", "-h");
    }

    private static CommandSpec parse(Map<String, String> variables, String... args) {
        return Main.commandLine(variables).parseArgs(args).subcommand().commandSpec();
    }

    private static Object valueOf(CommandSpec command, String option) {
        return command.findOption(option).getValue();
    }
}
