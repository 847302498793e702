package dev.ticketlock.standalone.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.standalone.config.OperatorException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataDirectoryTest {
    @TempDir
    Path path;

    @Test
    void aFreshVolumeAndAFirstStartThatStoredNothingAreEmpty() throws IOException {
        Files.createDirectory(path.resolve("lost+found"));
        Files.createFile(path.resolve("state.tmp"));

        assertThat(isEmpty(path)).isTrue();
        assertThat(isEmpty(path)).isTrue();
        assertThat(isEmpty(path.resolve("not/there/yet"))).isTrue();
        assertThat(isEmpty(path)).as("with a stranger in it").isFalse();
    }

    @Test
    void onceMarkedItIsNeverEmptyAndRefusesTheOtherMode() {
        try (DataDirectory directory = DataDirectory.open(path, "single")) {
            directory.markInUse();
        }

        assertThatThrownBy(() -> DataDirectory.open(path, "cluster"))
                .isInstanceOf(OperatorException.class)
                .hasMessageContaining("is marked as 'single', and this server's mode is 'cluster'");
        assertThat(isEmpty(path)).isFalse();
    }

    @Test
    void aFailedReplacementLeavesTheOldContent() throws IOException {
        try (DataDirectory directory = DataDirectory.open(path, "single")) {
            directory.replace("file", new byte[] {1, 2});

            assertThatThrownBy(() -> directory.replace("file", out -> {
                        out.write(3);
                        throw new IOException("full");
                    }))
                    .hasMessage("full");
        }
        assertThat(path.resolve("file")).hasBinaryContent(new byte[] {1, 2});
    }

    @Test
    void aFileIsNoDirectory() throws IOException {
        Path file = Files.createFile(path.resolve("file"));

        assertThatThrownBy(() -> isEmpty(file)).hasMessageContaining(file + ": A file of that name is in the way");
    }

    private static boolean isEmpty(Path path) {
        try (DataDirectory directory = DataDirectory.open(path, "single")) {
            return directory.isEmpty();
        }
    }
}
