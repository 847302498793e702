package dev.ticketlock.verification.bench.report;

import static java.util.stream.Collectors.joining;

import dev.ticketlock.verification.bench.job.Figure;
import dev.ticketlock.verification.bench.job.Job;
import dev.ticketlock.verification.bench.job.Unit;
import dev.ticketlock.verification.bench.load.Measurement;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.report.Standings.Entry;
import dev.ticketlock.verification.bench.report.Verdict.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The results as Markdown, for the terminal and the manual alike. */
public record Report(Standings standings) {

    /** The command, machine and timing. */
    public String origin() {
        return standings.results().runs().stream().map(run -> run + "\n\n").collect(joining());
    }

    public String tables() {
        return Workload.MAIN.stream().map(this::speeds).collect(joining())
                + variants()
                + figures()
                + absences()
                + targets();
    }

    private String speeds(Workload workload) {
        boolean showsFairness = workload.equals(Workload.HOT);
        List<Rival> rivals = List.of(Rival.REDISSON, showsFairness ? Rival.BEST_FAIR_PEER : Rival.BEST_PEER);
        List<String> headings = new ArrayList<>(List.of("Subject", "Cycles/s", "Range", "p50", "p99"));
        if (showsFairness) {
            headings.add("Unevenness");
        }
        rivals.forEach(rival -> headings.add("To " + rival.name()));
        Table table = new Table(1, headings);
        for (Job job : standings.contestants(workload).toList()) {
            List<String> cells = new ArrayList<>(List.of(job.label()));
            standings
                    .entry(job, workload)
                    .ifPresentOrElse(
                            entry -> {
                                cells.addAll(speedCells(entry.measurement()));
                                if (showsFairness) {
                                    cells.add(Optional.ofNullable(
                                                    entry.measurement().unevenness())
                                            .map(Unit.SHARE::format)
                                            .orElse(""));
                                }
                                rivals.forEach(rival -> cells.add(ratio(entry, workload, rival)));
                            },
                            () -> standings.results().absence(job).ifPresent(absence -> cells.add(absence.word())));
            if (cells.size() > 1) {
                table.add(cells);
            }
        }
        return table.under(workload.name() + ": " + workload.describe());
    }

    private String ratio(Entry entry, Workload workload, Rival rival) {
        return standings
                .best(workload, rival.includes())
                .map(best -> Unit.TIMES.format(entry.perSecond() / best.perSecond()))
                .orElse("");
    }

    private static List<String> speedCells(Measurement measurement) {
        return List.of(
                Unit.COUNT.format(measurement.perSecond()),
                Unit.SHARE.format(Math.round(measurement.range() * 100) / 100.0),
                Unit.NANOS.format((double) measurement.p50Nanos()),
                Unit.NANOS.format((double) measurement.p99Nanos()));
    }

    private String variants() {
        Table table = new Table(2, List.of("Subject", "Workload", "Cycles/s", "Range", "p50", "p99"));
        for (Job job : standings.jobs()) {
            for (Workload workload : Workload.VARIANTS) {
                standings
                        .entry(job, workload)
                        .ifPresent(entry -> table.add(Stream.concat(
                                        Stream.of(job.label(), workload.describe()),
                                        speedCells(entry.measurement()).stream())
                                .toList()));
            }
        }
        return table.under("Other thread counts and key lengths");
    }

    private String figures() {
        Table table = new Table(1, List.of("What", "Measured"));
        for (Figure figure : Figure.values()) {
            standings
                    .results()
                    .figure(figure)
                    .ifPresent(value ->
                            table.add(List.of(figure.label(), figure.unit().format(value))));
        }
        return table.under("Memory, crowds and delays");
    }

    private String absences() {
        Table table = new Table(3, List.of("Job", "Outcome", "Reason"));
        for (Job job : standings.jobs()) {
            standings
                    .results()
                    .absence(job)
                    .ifPresent(absence -> table.add(List.of(job.id(), absence.word(), absence.reason())));
        }
        return table.under("Not measured");
    }

    private String targets() {
        List<Verdict> verdicts = Targets.judge(standings);
        Table table = new Table(4, List.of("What", "Target", "Measured", "Verdict"));
        verdicts.forEach(verdict ->
                table.add(List.of(verdict.subject(), verdict.target(), verdict.measured(), verdict.outcome().text)));
        long missed = count(verdicts, Outcome.MISSED);
        long unmeasured = count(verdicts, Outcome.NOT_MEASURED);
        return table.under("Targets") + "Of " + verdicts.size() + " targets: " + (verdicts.size() - missed - unmeasured)
                + " met, " + missed + " missed, " + unmeasured + " not measured.\n";
    }

    private static long count(List<Verdict> verdicts, Outcome outcome) {
        return verdicts.stream().filter(verdict -> verdict.outcome() == outcome).count();
    }
}
