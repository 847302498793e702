package dev.ticketlock.standalone.admin;

import dev.ticketlock.protocol.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints an answer of the admin port. */
public final class Tables {
    private Tables() {}

    /** Plain values become lines, and each list of maps a table below them. */
    public static void print(PrintWriter out, Map<String, Object> document, boolean json) {
        if (json) {
            out.print(Json.write(document));
        } else {
            List<List<String>> lines = new ArrayList<>();
            List<List<?>> tables = new ArrayList<>();
            document.forEach((name, value) -> {
                if (value instanceof List<?> rows) {
                    tables.add(rows);
                } else {
                    lines.add(List.of(words(name), cell(value)));
                }
            });
            printAligned(out, lines);
            for (List<?> rows : tables) {
                out.println();
                printRows(out, rows);
            }
        }
        out.flush();
    }

    static void printRows(PrintWriter out, List<?> rows) {
        List<Map<?, ?>> maps =
                rows.stream().<Map<?, ?>>map(row -> (Map<?, ?>) row).toList();
        List<?> columns =
                maps.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
        List<List<String>> lines = new ArrayList<>();
        lines.add(columns.stream()
                .map(name -> words(name).toUpperCase(Locale.ROOT))
                .toList());
        maps.forEach(row ->
                lines.add(columns.stream().map(name -> cell(row.get(name))).toList()));
        printAligned(out, lines);
    }

    private static void printAligned(PrintWriter out, List<List<String>> lines) {
        int[] widths = new int[lines.isEmpty() ? 0 : lines.get(0).size()];
        for (List<String> line : lines) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], line.get(column).length());
            }
        }
        for (List<String> line : lines) {
            StringBuilder text = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                text.append(line.get(column))
                        .append(" ".repeat(widths[column] - line.get(column).length() + 2));
            }
            out.println(text.toString().stripTrailing());
        }
    }

    private static String words(Object camelCase) {
        return cell(camelCase).replaceAll("(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
    }

    private static String cell(@Nullable Object value) {
        return Printable.of(Objects.requireNonNullElse(value, "-"));
    }
}
