package dev.ticketlock.verification.bench.report;

import static dev.ticketlock.verification.bench.load.Workload.ASYNC;
import static dev.ticketlock.verification.bench.load.Workload.HOT;
import static dev.ticketlock.verification.bench.load.Workload.MIXED;
import static dev.ticketlock.verification.bench.load.Workload.SOLO;
import static dev.ticketlock.verification.bench.load.Workload.SPREAD;

import dev.ticketlock.verification.bench.job.Figure;
import dev.ticketlock.verification.bench.job.Results;
import dev.ticketlock.verification.bench.job.Unit;
import dev.ticketlock.verification.bench.load.Measurement;
import dev.ticketlock.verification.bench.load.Workload;
import dev.ticketlock.verification.bench.report.Verdict.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** The project's performance targets, judged against one set of results. */
final class Targets {
    /** A cost "stays flat" if a crowd raises it by no more than this factor. */
    private static final double FLAT = 1.5;

    /** A heap "returns to its start" if it has grown by no more than this: a tenth of a byte for each cycle. */
    private static final double HEAP_SLACK_BYTES = 5e6;

    private final Standings standings;
    private final List<Verdict> verdicts = new ArrayList<>();

    private Targets(Standings standings) {
        this.standings = standings;
    }

    static List<Verdict> judge(Standings standings) {
        Targets targets = new Targets(standings);
        targets.client();
        targets.springLayer("annotation", "Annotation");
        targets.springLayer("template", "Template");
        targets.cluster();
        targets.otherWays();
        targets.probes();
        return targets.verdicts;
    }

    private void client() {
        String name = "Client, release awaited";
        speed("client", name, SOLO, 0.9, Rival.FLOOR);
        speed("client", name, SOLO, 3.5, Rival.REDISSON);
        speed("client", name, SPREAD, 2, Rival.BEST_PEER);
        speed("client", name, HOT, 2, Rival.BEST_FAIR_PEER);
        verdicts.add(Verdict.atMost(
                name + ": hot, unevenness",
                0.01,
                Unit.SHARE,
                standings.results().row("client", HOT).map(Measurement::unevenness)));
        speed("client", name, ASYNC, 4, Rival.BEST_PEER);
    }

    private void springLayer(String id, String way) {
        String name = way + ", as shipped";
        speed(id, name, SOLO, 4, Rival.REDISSON);
        speed(id, name, SPREAD, 3, Rival.BEST_PEER);
        speed(id, name, SPREAD, 10, Rival.REDISSON);
        speed(id, name, HOT, 2, Rival.BEST_FAIR_PEER);
    }

    private void cluster() {
        String name = "Cluster, as shipped";
        speed("cluster-shipped", name, SOLO, 1, Rival.BEST_REPLICATED_PEER);
        speed("cluster-shipped", name, SPREAD, 5, Rival.BEST_REPLICATED_PEER);
        speed("cluster-shipped", name, HOT, 1, Rival.BEST_REPLICATED_PEER);
        speed("cluster-shipped", name, ASYNC, 15, Rival.BEST_REPLICATED_PEER);
    }

    private void otherWays() {
        speed("client", "Client, release awaited", MIXED, 2, Rival.only("rust", "the Rust client"));
        speed("cluster", "Cluster, release awaited", MIXED, 0.25, Rival.only("client", "one node"));
        for (Workload workload : Workload.MAIN) {
            speed("tls", "TLS", workload, 0.7, Rival.only("client", "plain TCP"));
        }
    }

    private void probes() {
        verdicts.add(Verdict.atMost(
                "The annotation's cost over a direct call",
                2e3,
                Unit.NANOS,
                difference(Figure.ANNOTATED_CALL, Figure.DIRECT_CALL)));
        limit("Heap with 1,000,000 keys held", Figure.HEAP_WITH_MILLION_HELD, 250e6);
        verdicts.add(Verdict.atLeast(
                "Speed with 1,000,000 keys held, against 1,000",
                0.7,
                Unit.TIMES,
                ratio(Figure.RATE_WITH_MILLION_HELD, Figure.RATE_WITH_THOUSAND_HELD)));
        verdicts.add(Verdict.atMost(
                "Heap growth over 50,000,000 cycles",
                HEAP_SLACK_BYTES,
                Unit.BYTES,
                difference(Figure.HEAP_AFTER_CHURN, Figure.HEAP_BEFORE_CHURN)));
        flat("Hand-off cost, 10,000 waiters against 100", Figure.HAND_OFF_IN_CROWD, Figure.HAND_OFF);
        flat("Timeout cost, 10,000 waiters against 100", Figure.TIMEOUT_IN_CROWD, Figure.TIMEOUT);
        flat("Hand-off cost, 5,000 idle connections against none", Figure.HAND_OFF_BESIDE_IDLE, Figure.HAND_OFF);
        flat("Timeout cost, 5,000 idle connections against none", Figure.TIMEOUT_BESIDE_IDLE, Figure.TIMEOUT);
        limit("Lease end to the next grant, worst", Figure.LEASE_END_WORST, 20e6);
        limit("The embedded server's part of start-up", Figure.EMBEDDED_START, 300e6);
        limit("Leader killed to the next grant, median", Figure.FAILOVER_MEDIAN, 1.5e9);
    }

    private void speed(String id, String name, Workload workload, double factor, Rival rival) {
        Optional<Double> ratio = standings
                .results()
                .row(id, workload)
                .flatMap(ours ->
                        standings.best(workload, rival.includes()).map(best -> ours.perSecond() / best.perSecond()));
        Verdict verdict = Verdict.atLeast(name + ": " + workload.name(), factor, Unit.TIMES, ratio);
        boolean provisional = verdict.outcome() == Outcome.MET && !standings.allRan(workload, rival.includes());
        verdicts.add(new Verdict(
                verdict.subject(),
                Unit.TIMES.format(factor) + " " + rival.name(),
                verdict.measured(),
                provisional ? Outcome.MET_SO_FAR : verdict.outcome()));
    }

    private void limit(String subject, Figure figure, double limit) {
        verdicts.add(Verdict.atMost(
                subject, limit, figure.unit(), standings.results().figure(figure)));
    }

    private void flat(String subject, Figure crowded, Figure alone) {
        verdicts.add(Verdict.atMost(subject, FLAT, Unit.TIMES, ratio(crowded, alone)));
    }

    private Optional<Double> ratio(Figure first, Figure second) {
        return combine(first, second, (a, b) -> a / b);
    }

    private Optional<Double> difference(Figure first, Figure second) {
        return combine(first, second, (a, b) -> a - b);
    }

    private Optional<Double> combine(Figure first, Figure second, BinaryOperator<Double> operator) {
        Results results = standings.results();
        return results.figure(first).flatMap(a -> results.figure(second).map(b -> operator.apply(a, b)));
    }
}
