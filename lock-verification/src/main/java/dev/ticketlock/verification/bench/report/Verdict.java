package dev.ticketlock.verification.bench.report;

import dev.ticketlock.verification.bench.job.Unit;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A target beside what was measured.
 *
 * @param measured empty if it was not
 */
record Verdict(String subject, String target, String measured, Outcome outcome) {

    enum Outcome {
        MET("met"),
        /** A peer that did not run might have been faster. */
        MET_SO_FAR("met, of the peers that ran"),
        MISSED("**missed**"),
        NOT_MEASURED("not measured");

        final String text;

        Outcome(String text) {
            this.text = text;
        }
    }

    static Verdict atMost(String subject, double limit, Unit unit, Optional<Double> measured) {
        return of(subject, "at most " + unit.format(limit), unit, measured, value -> value <= limit);
    }

    static Verdict atLeast(String subject, double limit, Unit unit, Optional<Double> measured) {
        return of(subject, "at least " + unit.format(limit), unit, measured, value -> value >= limit);
    }

    private static Verdict of(
            String subject, String target, Unit unit, Optional<Double> measured, Predicate<Double> isMet) {
        return measured.map(value -> new Verdict(
                        subject, target, unit.format(value), isMet.test(value) ? Outcome.MET : Outcome.MISSED))
                .orElseGet(() -> new Verdict(subject, target, "", Outcome.NOT_MEASURED));
    }
}
