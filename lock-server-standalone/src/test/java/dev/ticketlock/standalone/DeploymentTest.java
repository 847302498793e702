package dev.ticketlock.standalone;

import static dev.ticketlock.standalone.OneNode.request;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.ticketlock.client.LockClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.yaml.snakeyaml.Yaml;

/**
 * Runs the commands, variables and probes of deploy/ without a container engine. A temporary directory stands for the
 * container's root, and free loopback ports for its ports. Needs the packaged jar.
 */
@Tag("ci")
@Execution(ExecutionMode.CONCURRENT)
class DeploymentTest {
    private static final String SECRET = "a-mounted-secret-0123456789";
    private static final Gson GSON = new Gson();

    @TempDir
    Path root;

    private final Map<String, String> variables = new HashMap<>();
    private String dockerfile;

    @BeforeEach
    void buildTheImage() throws IOException {
        dockerfile = Files.readString(Path.of("../deploy/Dockerfile"));
        String[] copy = instruction("COPY").split(" ");
        Path jar = Path.of(inRoot(copy[1]));
        Files.createDirectories(jar.getParent());
        Files.copy(Path.of("target", copy[0]), jar);
        Pattern.compile("(?m)^ENV (\\w+)=(.*)$")
                .matcher(dockerfile)
                .results()
                .forEach(env -> variables.put(env.group(1), inRoot(env.group(2))));
    }

    @Test
    void theImageRefusesToStartWithoutAToken() {
        try (TicketLockProcess container = start("ENTRYPOINT", "CMD")) {
            assertThat(container.awaitExit()).isEqualTo(1);
            assertThat(container.output()).contains("0.0.0.0:5225", "no auth token");
        }
    }

    @Test
    void thePodServesPassesItsProbesAndKeepsItsStateOnTheVolume() throws IOException {
        List<JsonObject> manifest = new ArrayList<>();
        new Yaml()
                .loadAll(Files.readString(Path.of("../deploy/kubernetes.yaml")))
                .forEach(document -> manifest.add(GSON.toJsonTree(document).getAsJsonObject()));
        JsonElement container = at(manifest.get(1), "spec.template.spec.containers.0");
        assertPort(container, at(manifest.get(0), "spec.ports.0.targetPort"), "TICKETLOCK_LISTEN");
        List<String> probes = new ArrayList<>();
        for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
            assertPort(container, at(container, probe + ".httpGet.port"), "TICKETLOCK_ADMIN_LISTEN");
            probes.add(at(container, probe + ".httpGet.path").getAsString());
        }
        variables.put(
                at(container, "env.0.name").getAsString(),
                inRoot(at(container, "env.0.value").getAsString()));
        Files.writeString(mount(container, "secret").resolve("auth-tokens"), SECRET);
        variables.replaceAll((name, value) -> value.replaceFirst("^0\\.0\\.0\\.0:\\d+$", "127.0.0.1:0"));
        variables.putAll(Map.of("TICKETLOCK_PORT", "tcp://10.0.0.11:5225", "TICKETLOCK_SERVICE_PORT", "5225"));

        try (TicketLockProcess pod = start("ENTRYPOINT", "CMD");
                LockClient client = LockClient.builder()
                        .addresses("127.0.0.1:" + pod.port())
                        .authToken(SECRET)
                        .build()) {
            client.acquire(request("key", 200));
            assertThat(probes)
                    .allSatisfy(path -> assertThat(pod.http(path).status()).isEqualTo(200));
            variables.put("TICKETLOCK_ADMIN", "127.0.0.1:" + pod.adminPort());
            assertThat(start("HEALTHCHECK").awaitExit()).isZero();

            assertThat(pod.terminate()).isZero();
            assertThat(pod.output()).contains("Held locks: 1").doesNotContain("WARN");
            assertThat(start("HEALTHCHECK").awaitExit()).isEqualTo(1);
        }
        assertThat(mount(container, "data").resolve("state")).exists();
        assertThat(Path.of(inRoot(instruction("VOLUME")), "state")).exists();
    }

    private void assertPort(JsonElement container, JsonElement name, String variable) {
        JsonElement port = at(named(container, "ports", name.getAsString()), "containerPort");
        assertThat(variables).containsEntry(variable, "0.0.0.0:" + port.getAsInt());
    }

    private Path mount(JsonElement container, String volume) throws IOException {
        String path = at(named(container, "volumeMounts", volume), "mountPath").getAsString();
        return Files.createDirectories(Path.of(inRoot(path)));
    }

    private TicketLockProcess start(String... instructions) {
        List<String> command = new ArrayList<>();
        for (String name : instructions) {
            String text = instruction(name);
            for (String word : GSON.fromJson(text.substring(text.indexOf('[')), String[].class)) {
                command.add(inRoot(word));
            }
        }
        return new TicketLockProcess(variables, command);
    }

    private String instruction(String name) {
        return dockerfile
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .findFirst()
                .orElseThrow()
                .substring(name.length() + 1);
    }

    private String inRoot(String word) {
        return word.startsWith("/") ? root + word : word;
    }

    private static JsonElement named(JsonElement parent, String list, String name) {
        return at(parent, list).getAsJsonArray().asList().stream()
                .filter(item -> at(item, "name").getAsString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static JsonElement at(JsonElement document, String path) {
        JsonElement found = document;
        for (String step : path.split("\\.")) {
            found = found.isJsonArray()
                    ? found.getAsJsonArray().get(Integer.parseInt(step))
                    : found.getAsJsonObject().get(step);
        }
        return found;
    }
}
