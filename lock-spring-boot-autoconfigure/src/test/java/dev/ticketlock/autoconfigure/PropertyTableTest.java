package dev.ticketlock.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.ticketlock.spring.internal.LockDefaults;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.core.env.StandardEnvironment;

/** The manual's table of properties, the metadata for IDEs and the defaults in force all agree. */
class PropertyTableTest {
    private static final Pattern ROW =
            Pattern.compile("^\\| `(ticketlock\\.[\\w.-]+)` \\| `?([^`|]*?)`? ?\\|", Pattern.MULTILINE);

    @Test
    void theManualListsEveryPropertyWithItsDefault() throws IOException {
        List<Map<String, Object>> properties = JsonPath.read(
                new File("target/classes/META-INF/spring-configuration-metadata.json"),
                "$.properties[?(@.name =~ /ticketlock.*/)]");
        assertThat(properties)
                .isNotEmpty()
                .allSatisfy(property -> assertThat(property).containsKey("description"));
        Map<Object, String> generated = properties.stream()
                .collect(Collectors.toMap(
                        property -> property.get("name"),
                        property -> property.getOrDefault("defaultValue", "").toString()));

        Map<Object, String> documented = ROW.matcher(Files.readString(Path.of("../docs/configuration.md")))
                .results()
                .collect(Collectors.toMap(row -> row.group(1), row -> row.group(2)));
        assertThat(documented).isEqualTo(generated);
    }

    @Test
    void theTestTemplateHasTheSameDefaults() {
        assertThat(CheckedDefaults.of(new TicketLockProperties(), new StandardEnvironment()))
                .isEqualTo(LockDefaults.STANDARD);
    }
}
