package dev.ticketlock.verification.bench.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A Markdown table, padded so that it also reads well in a terminal. */
final class Table {
    private final int textColumns;
    private final List<List<String>> rows = new ArrayList<>();

    /** The first {@code textColumns} are aligned left, and the others right. */
    Table(int textColumns, List<String> headings) {
        this.textColumns = textColumns;
        rows.add(headings);
    }

    /** Missing cells at the end are left blank. */
    void add(List<String> cells) {
        rows.add(cells);
    }

    /** The table under a heading, or nothing if it has no rows. */
    String under(String heading) {
        if (rows.size() == 1) {
            return "";
        }
        List<String> rule = columns()
                .mapToObj(column -> "-".repeat(width(column) - 1) + (column < textColumns ? "-" : ":"))
                .toList();
        return "### " + heading + "\n\n" + line(rows.get(0)) + line(rule)
                + rows.stream().skip(1).map(this::line).collect(joining()) + "\n";
    }

    private String line(List<String> row) {
        return columns().mapToObj(column -> pad(cell(row, column), column)).collect(joining(" | ", "| ", " |\n"));
    }

    private String pad(String cell, int column) {
        String padding = " ".repeat(width(column) - cell.length());
        return column < textColumns ? cell + padding : padding + cell;
    }

    private int width(int column) {
        return rows.stream().mapToInt(row -> cell(row, column).length()).max().orElseThrow();
    }

    private IntStream columns() {
        return IntStream.range(0, rows.get(0).size());
    }

    private static String cell(List<String> row, int column) {
        return column < row.size() ? row.get(column) : "";
    }
}
