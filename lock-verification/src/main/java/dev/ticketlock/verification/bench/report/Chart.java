package dev.ticketlock.verification.bench.report;

import dev.ticketlock.verification.bench.job.Job;
import dev.ticketlock.verification.bench.job.Unit;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.report.Standings.Entry;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Throughput as an SVG: a panel of bars for each of four workloads, on a linear scale of its own. */
final class Chart {
    private static final List<Workload> PANELS = List.of(Workload.SOLO, Workload.SPREAD, Workload.HOT, Workload.ASYNC);
    private static final Set<String> OURS_SHOWN = Set.of("client", "annotation", "cluster-shipped");

    private static final int COLUMNS = 2;
    private static final int MARGIN = 16;
    private static final int HEADER = 44;
    private static final int PANEL_WIDTH = 490;
    private static final int PANEL_TITLE = 34;
    private static final int LABEL_WIDTH = 225;
    private static final int LONGEST_BAR = 190;
    private static final int ROW = 20;
    private static final int BAR_HEIGHT = 14;

    private static final String OURS = "#0b62c4";
    private static final String PEER = "#7d8590";
    private static final String FLOOR = "#d0d7de";

    private final Standings standings;
    private final StringBuilder body = new StringBuilder();

    private Chart(Standings standings) {
        this.standings = standings;
    }

    static String svg(Standings standings) {
        return new Chart(standings).draw();
    }

    private String draw() {
        text(
                MARGIN,
                28,
                "font-size='16' font-weight='bold'",
                "Lock cycles per second (longer is better; each panel has its own scale)");
        int top = HEADER;
        for (int first = 0; first < PANELS.size(); first += COLUMNS) {
            int bottom = top;
            for (int column = 0; column < COLUMNS; column++) {
                bottom = Math.max(bottom, panel(PANELS.get(first + column), MARGIN + column * PANEL_WIDTH, top));
            }
            top = bottom + MARGIN;
        }
        return String.format(Locale.ROOT, """
                <svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='Helvetica, Arial, sans-serif' font-size='12' fill='#1f2328'>
                <title>Lock cycles per second, TicketLock beside its peers</title>
                <rect width='100%%' height='100%%' fill='white'/>
                %s</svg>
                """, 2 * MARGIN + COLUMNS * PANEL_WIDTH, top, body);
    }

    /** Returns where the panel ends. */
    private int panel(Workload workload, int left, int top) {
        List<Entry> entries = standings
                .contestants(workload)
                .filter(job -> job.kind() != Job.Kind.OURS || OURS_SHOWN.contains(job.id()))
                .flatMap(job -> standings.entry(job, workload).stream())
                .sorted(Comparator.comparingDouble(Entry::perSecond).reversed())
                .toList();
        text(left, top + 20, "font-size='13' font-weight='bold'", workload.name() + ": " + workload.describe());
        int y = top + PANEL_TITLE;
        for (Entry entry : entries) {
            int length = (int) Math.max(
                    1,
                    Math.round(LONGEST_BAR * entry.perSecond() / entries.get(0).perSecond()));
            boolean unfair = workload.isContended() && entry.job().kind() == Job.Kind.UNFAIR_PEER;
            int baseline = y + BAR_HEIGHT - 3;
            text(
                    left + LABEL_WIDTH - 6,
                    baseline,
                    "text-anchor='end'",
                    entry.job().label().replace("`", ""));
            body.append(String.format(
                    Locale.ROOT,
                    "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>\n",
                    left + LABEL_WIDTH,
                    y,
                    length,
                    BAR_HEIGHT,
                    colour(entry.job())));
            text(
                    left + LABEL_WIDTH + length + 5,
                    baseline,
                    "",
                    Unit.COUNT.format(entry.perSecond()) + (unfair ? " (unfair)" : ""));
            y += ROW;
        }
        return y;
    }

    private static String colour(Job job) {
        return job.kind().isPeer() ? PEER : job.kind() == Job.Kind.OURS ? OURS : FLOOR;
    }

    private void text(int x, int y, String attributes, String text) {
        body.append(String.format(Locale.ROOT, "<text x='%d' y='%d' %s>%s</text>\n", x, y, attributes, text));
    }
}
