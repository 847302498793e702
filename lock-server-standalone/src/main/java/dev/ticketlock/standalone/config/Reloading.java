package dev.ticketlock.standalone.config;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A value made from small text files, which follows their changes within about a second. If they become unusable, it
 * keeps the last good value. Contents are compared, as a renewal may swap a link or keep the modification time.
 */
final class Reloading<T> implements Supplier<T> {
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final ScheduledExecutorService POLLER =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("ticketlock-reload", true));

    private final List<Path> files;
    private final Function<Map<Path, String>, T> parser;
    private Map<Path, String> contents;
    private @Nullable String reportedProblem;
    private volatile T value;

    private Reloading(List<Path> files, Function<Map<Path, String>, T> parser) {
        this.files = files;
        this.parser = parser;
        this.contents = read(files);
        this.value = parser.apply(contents);
    }

    /** Throws an {@link OperatorException} if the files are unusable now. */
    @SuppressWarnings("FutureReturnValueIgnored") // Polls until the process ends.
    static <T> Supplier<T> of(List<Path> files, Function<Map<Path, String>, T> parser) {
        Reloading<T> reloading = new Reloading<>(files, parser);
        // A pipe, such as a shell's <(...), can be read only once.
        if (files.stream().allMatch(Files::isRegularFile)) {
            POLLER.scheduleWithFixedDelay(reloading::poll, 1, 1, TimeUnit.SECONDS);
        }
        return reloading;
    }

    @Override
    public T get() {
        return value;
    }

    private void poll() {
        try {
            Map<Path, String> current = read(files);
            if (!current.equals(contents)) {
                value = parser.apply(current);
                contents = current;
                LoggerFactory.getLogger(Reloading.class).info("Loaded the changed {}", files);
            }
            reportedProblem = null;
        } catch (RuntimeException e) {
            if (!Objects.equals(e.getMessage(), reportedProblem)) {
                reportedProblem = e.getMessage();
                LoggerFactory.getLogger(Reloading.class).warn("Keeping what was loaded before. {}", reportedProblem);
            }
        }
    }

    private static Map<Path, String> read(List<Path> files) {
        Map<Path, String> contents = new LinkedHashMap<>();
        files.forEach(file -> contents.computeIfAbsent(file, Reloading::read));
        return contents;
    }

    private static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new OperatorException(file + " is larger than 1 MiB, so it cannot be the file that was meant");
            }
            String text = new String(bytes, StandardCharsets.UTF_8);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (IOException e) {
            throw OperatorException.of("Cannot read " + file, e);
        }
    }
}
