package dev.ticketlock.verification.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Markdown page whose marked part holds the results, with their chart beside it. */
public record Page(Path file) {
    private static final String BEGIN = "<!-- begin results: written by scripts/bench -->\n";
    private static final String END = "<!-- end results -->\n";
    private static final String CHART = "performance.svg";

    /** Replaces the marked part and the chart. A page that does not exist gets only that part. */
    public void update(Standings standings) throws IOException {
        String page = Files.exists(file) ? Files.readString(file) : BEGIN + END;
        int begin = page.indexOf(BEGIN);
        int end = page.indexOf(END, begin);
        if (begin < 0 || end < 0) {
            throw new IOException(file + " needs the lines " + BEGIN.strip() + " and " + END.strip());
        }
        Report report = new Report(standings);
        String results =
                "\n" + report.origin() + "![Lock cycles per second](" + CHART + ")\n\n" + report.tables() + "\n";
        Files.writeString(file.resolveSibling(CHART), Chart.svg(standings));
        Files.writeString(file, page.substring(0, begin + BEGIN.length()) + results + page.substring(end));
    }
}
