package dev.ticketlock.verification.faults.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One process's events, one a line: the type, a space and JSON. Any thread may add one. */
public final class HistoryFile implements Consumer<Event>, AutoCloseable {
    private static final String HEADER = "ticketlock-history 1";
    private static final Gson GSON = new Gson();
    private static final Map<String, Class<?>> TYPES =
            Stream.of(Event.class.getPermittedSubclasses()).collect(toMap(Class::getSimpleName, type -> type));

    private final BufferedWriter out;

    public HistoryFile(Path directory, String process) throws IOException {
        out = Files.newBufferedWriter(path(directory, process));
        out.write(HEADER + "\n");
    }

    /** The events of processes that have closed their files. */
    public static List<Event> read(Path directory, List<String> processes) throws IOException {
        List<Event> events = new ArrayList<>();
        for (String process : processes) {
            try (BufferedReader in = Files.newBufferedReader(path(directory, process))) {
                if (!HEADER.equals(in.readLine())) {
                    throw new IOException(path(directory, process) + " does not start with " + HEADER);
                }
                in.lines().map(HistoryFile::parse).forEach(events::add);
            }
        }
        return events;
    }

    @Override
    public synchronized void accept(Event event) {
        try {
            out.write(event.getClass().getSimpleName() + " " + GSON.toJson(event) + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        out.close();
    }

    private static Path path(Path directory, String process) {
        return directory.resolve(process + ".history");
    }

    private static Event parse(String line) {
        int space = line.indexOf(' ');
        Class<?> type = requireNonNull(TYPES.get(line.substring(0, space)), line);
        return (Event) GSON.fromJson(line.substring(space + 1), type);
    }
}
