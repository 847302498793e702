package dev.ticketlock.standalone.single;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.standalone.OneNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills real servers under load, each time just after a grant whose lease outlasts the restart. */
@Tag("ci")
@Execution(ExecutionMode.CONCURRENT)
class CrashTest {
    @TempDir
    Path data;

    @Test
    @Timeout(600)
    void overTwentyCrashesTokensOnlyRiseAndNoLeaseIsCutShort() {
        try (OneNode node = new OneNode(data);
                Load load = new Load(node)) {
            for (int round = 0; round < 20; round++) {
                load.awaitGrants();
                load.holdContendedKey(2);
                node.process().kill();
                node.start();
            }
            load.awaitGrants();

            assertThat(load.violations()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"kill stop", "stop kill", "kill stop kill"})
    void cleanStopsAndCrashesInARowForgetNoLease(String endings) {
        try (OneNode node = new OneNode(data);
                Load load = new Load(node)) {
            load.awaitGrants();
            load.holdContendedKey(30);
            for (String ending : endings.split(" ")) {
                if (ending.equals("kill")) {
                    node.process().kill();
                } else {
                    assertThat(node.process().terminate()).isZero();
                }
                node.start();
            }
            assertThat(node.process().output()).contains("Granting nothing for");
            load.awaitGrants();

            assertThat(load.violations()).isEmpty();
        }
    }

    @Test
    void theControlWhoseStateFileGoesBackInTimeBreaksBothRules() throws IOException {
        try (OneNode node = new OneNode(data)) {
            node.process().terminate();
            byte[] stale = Files.readAllBytes(data.resolve(StateFile.NAME));
            node.start();
            try (Load load = new Load(node)) {
                load.awaitGrants();
                load.holdContendedKey(200);
                node.process().kill();
                Files.write(data.resolve(StateFile.NAME), stale);
                node.start();
                load.awaitGrants();

                assertThat(load.violations())
                        .anyMatch(violation -> violation.startsWith("Overlap"))
                        .anyMatch(violation -> violation.startsWith("Token"));
            }
        }
    }
}
