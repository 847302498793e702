package dev.ticketlock.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the manual, on the class path that the starter gives an application. */
class DocumentationTest {
    static List<Page> pages() throws IOException {
        return Page.all();
    }

    static Stream<Example> examples() throws IOException {
        return pages().stream().flatMap(page -> page.examples().stream());
    }

    @ParameterizedTest
    @MethodSource("examples")
    void everyExampleCompiles(Example example) throws IOException {
        assertThat(example.errors()).isEmpty();
    }

    @Test
    void aWrongExampleIsNoticed() throws IOException {
        assertThat(new Example("statements", "client.extend();").errors())
                .singleElement()
                .asString()
                .contains("extend");
        assertThat(new Example("members", "@DistributedLock(ttl = 1) void run() {}").errors())
                .singleElement()
                .asString()
                .contains("ttl");
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyRelativeLinkResolves(Page page) {
        List<URI> links = page.linkTargets().stream()
                .map(URI::create)
                .filter(link -> !link.isAbsolute())
                .toList();

        assertThat(links).allSatisfy(link -> {
            Path target = link.getPath().isEmpty() ? page.path() : page.path().resolveSibling(link.getPath());
            assertThat(target).as("%s links to %s", page, link).exists();
            if (link.getFragment() != null) {
                assertThat(Page.read(target).anchors())
                        .as("%s links to %s", page, link)
                        .contains(link.getFragment());
            }
        });
    }
}
