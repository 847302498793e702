package dev.ticketlock.verification.faults.check;

import static dev.ticketlock.client.ReleaseResult.NOT_HELD;
import static dev.ticketlock.client.ReleaseResult.RELEASED;
import static dev.ticketlock.client.ReleaseResult.UNCONFIRMED;
import static dev.ticketlock.verification.faults.history.Event.Outcome.BUSY;
import static dev.ticketlock.verification.faults.history.Event.Outcome.GRANTED;
import static dev.ticketlock.verification.faults.history.Event.Outcome.TIMED_OUT;
import static dev.ticketlock.verification.faults.history.Event.Outcome.UNKNOWN;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.faults.history.Event.Acquire;
import dev.ticketlock.verification.faults.history.Event.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** For each property, a history that breaks it, beside the nearest one that does not. Times are in milliseconds. */
class CheckerTest {
    private static final int WIRE_LEASE_SECONDS = 2;

    @Test
    void ticketsThatOverlapBreakExclusion() {
        Event first = grant("k", 1, 0, 10, 1_000);
        assertBreaks(Property.EXCLUSION, first, grant("k", 2, 5, 999, 2_000));
        assertHolds(first, grant("k", 2, 5, 1_000, 2_000));
        assertHolds(first, grant("other", 2, 5, 999, 2_000));
    }

    @Test
    void aTicketEndsWhenItsReleaseIsCalled() {
        Event first = grant("k", 1, 0, 10, 1_000);
        assertHolds(first, release("k", 1, 20, 90, UNCONFIRMED), grant("k", 2, 5, 30, 2_000));
        assertBreaks(Property.EXCLUSION, first, release("k", 1, 31, 90, UNCONFIRMED), grant("k", 2, 5, 30, 2_000));
    }

    @Test
    void aSetExcludesOnEachOfItsKeys() {
        assertBreaks(Property.EXCLUSION, grant("a b", 1, 0, 10, 1_000), grant("b c", 2, 5, 20, 1_000));
        assertHolds(grant("a b", 1, 0, 10, 1_000), grant("c d", 2, 5, 20, 1_000));
    }

    @Test
    void aShortTicketDoesNotHideALongOneBeforeIt() {
        Verdict verdict = check(grant("k", 1, 0, 10, 900), grant("k", 2, 0, 20, 30), grant("k", 3, 0, 40, 50));
        assertThat(verdict.violations().get(Property.EXCLUSION)).hasSize(2);
    }

    @Test
    void aTicketThatArrivesWithNoTimeLeftClaimsNothing() {
        assertHolds(grant("k", 2, 5, 1_100, 2_000), grant("k", 1, 0, 1_500, 1_500));
    }

    @Test
    void theServerMustHoldATicketThatIsStillValid() {
        Event ticket = grant("k", 1, 0, 10, 1_000);
        assertBreaks(Property.LEASE_KEPT, ticket, release("k", 1, 900, 999, NOT_HELD));
        assertHolds(ticket, new Event.Release("c1", 1, "k", nanos(900), nanos(999), NOT_HELD, false));
        assertHolds(ticket, release("k", 1, 900, 1_001, NOT_HELD));
        assertHolds(ticket, release("k", 1, 20, 30, UNCONFIRMED), release("k", 1, 40, 50, NOT_HELD));
    }

    @Test
    void aTokenMayNotRepeatEvenOnAnotherKey() {
        assertBreaks(Property.UNIQUE_TOKENS, grant("a", 7, 0, 10, 20), grant("b", 7, 30, 40, 50));
    }

    @Test
    void tokensRiseAcrossKeysUnlessTheCallsOverlap() {
        Event first = grant("a", 7, 0, 10, 20);
        assertBreaks(Property.RISING_TOKENS, first, grant("b", 6, 11, 40, 50));
        assertHolds(first, grant("b", 6, 9, 40, 50));
    }

    @Test
    void tokensRiseFromHolderToHolderThoughTheCallsOverlap() {
        assertBreaks(Property.RISING_TOKENS, grant("k", 7, 0, 10, 20), grant("k", 6, 0, 40, 50));
    }

    @Test
    void aTokenIsStaleOnceTheKeyHasPassedOn() {
        List<Event> passedOn = List.of(grant("k", 1, 0, 10, 100), grant("k", 2, 0, 200, 900));
        assertBreaks(Property.STALE_TOKEN_RELEASES_NOTHING, with(passedOn, release("k", 1, 201, 210, RELEASED)));
        assertHolds(with(passedOn, release("k", 1, 150, 210, RELEASED)));
        Verdict refused = assertHolds(with(passedOn, release("k", 1, 201, 210, NOT_HELD)));
        assertThat(refused.count(Evidence.STALE_RELEASES)).isOne();
    }

    @Test
    void aTokenReleasesOnlyOnce() {
        Event ticket = grant("k", 1, 0, 10, 1_000);
        Event again = release("k", 1, 40, 50, RELEASED);
        assertBreaks(Property.STALE_TOKEN_RELEASES_NOTHING, ticket, release("k", 1, 20, 30, RELEASED), again);
        assertHolds(ticket, release("k", 1, 20, 30, UNCONFIRMED), again);
    }

    @Test
    void aKeyThatOnlyRefusedRequestsNamedMustBeFree() {
        for (Outcome refusal : List.of(TIMED_OUT, BUSY)) {
            List<Event> refused = List.of(
                    wire("k", 1, 0, 10, GRANTED), wire("j k", 1, 20, 30, refusal), release("k", 10, 40, 50, RELEASED));
            assertBreaks(Property.REFUSAL_LEAVES_NO_GRANT, with(refused, wire("k", 1, 60, 70, TIMED_OUT)));
            assertBreaks(Property.REFUSAL_LEAVES_NO_GRANT, with(refused, wire("j", 1, 60, 70, TIMED_OUT)));
            Verdict free = assertHolds(with(refused, wire("j k", 1, 60, 70, GRANTED)));
            assertThat(free.count(refusal == BUSY ? Evidence.BUSY_CHECKED : Evidence.TIMEOUTS_CHECKED))
                    .isOne();
        }
    }

    @Test
    void anUnknownOutcomeExplainsATimeout() {
        Event timeout = wire("k", 2, 60, 70, TIMED_OUT);
        assertHolds(wire("k", 1, 0, 10, UNKNOWN), timeout);
        assertHolds(wire("k", 1, 0, 10, GRANTED), release("k", 10, 20, 30, UNCONFIRMED), timeout);
    }

    @Test
    void aLeaseMustEndOnceLeadersHaveServedForItsLength() {
        List<Event> twoElections = List.of(
                wire("k", 1, 0, 10, GRANTED),
                wire("k", 2, 5_000, 5_010, TIMED_OUT),
                wire("k", 2, 6_010, 6_020, TIMED_OUT),
                wire("k", 3, 9_000, 9_010, TIMED_OUT));
        assertBreaks(Property.LEASES_END, with(twoElections, wire("k", 3, 10_011, 10_020, TIMED_OUT)));
        assertHolds(with(twoElections, wire("k", 3, 10_009, 10_020, TIMED_OUT)));
        Verdict ended = assertHolds(with(twoElections, wire("k", 3, 10_011, 10_020, GRANTED)));
        assertThat(ended.count(Evidence.LEASES_ACROSS_ELECTIONS)).isOne();
    }

    @Test
    void theGuardedCounterMayNotLoseWhatTheControlLoses() {
        Event first = new Event.Increment("k", 2, true, 1, 1);
        assertBreaks(Property.NO_LOST_UPDATE, first, new Event.Increment("k", 1, true, 1, 1));
        Verdict fenced = assertHolds(first, new Event.Increment("k", 1, false, 1, 1));
        assertThat(fenced.count(Evidence.CONTROL_LOSSES)).isOne();
        Verdict calm = assertHolds(first, new Event.Increment("k", 3, true, 2, 2));
        assertThat(calm.lacking()).contains(Evidence.CONTROL_LOSSES);
    }

    @Test
    void replicasAtOneIndexHaveOneDigest() {
        assertBreaks(Property.REPLICAS_AGREE, new Event.Replicas(5, Map.of("n1", "aa", "n2", "aa", "n3", "bb")));
        assertHolds(new Event.Replicas(5, Map.of("n1", "aa", "n2", "aa")));
    }

    @Test
    void everyClientNeedsANewGrantSoonAfterAFault() {
        Event fault = new Event.Fault("kill-leader", "n1", nanos(100), nanos(1_000));
        Event served = grant("k", 1, 1_001, 1_500, 1_600);
        Event starved = new Acquire("c2", Acquire.LIBRARY, List.of("k"), 1, 0, 1, UNKNOWN, 0, 0);
        assertThat(assertHolds(fault, served).recoveries()).containsExactly(Duration.ofMillis(500));
        assertBreaks(Property.SERVICE_RETURNS, fault, served, starved);
        assertBreaks(Property.SERVICE_RETURNS, fault, grant("k", 1, 999, 1_500, 1_600));
        assertBreaks(Property.SERVICE_RETURNS, fault, grant("k", 1, 1_001, 31_001, 32_000));
    }

    @Test
    void anEmptyHistoryProvesNothing() {
        assertThat(assertHolds().lacking()).containsExactly(Evidence.values());
    }

    private static void assertBreaks(Property property, Event... events) {
        assertThat(check(events).violations()).containsOnlyKeys(property);
    }

    private static Verdict assertHolds(Event... events) {
        Verdict verdict = check(events);
        assertThat(verdict.violations()).isEmpty();
        return verdict;
    }

    private static Verdict check(Event... events) {
        return Checker.check(List.of(events));
    }

    private static Event[] with(List<Event> events, Event last) {
        List<Event> all = new ArrayList<>(events);
        all.add(last);
        return all.toArray(Event[]::new);
    }

    private static Event grant(String keys, long token, long called, long returned, long validUntil) {
        return new Acquire(
                "c1",
                Acquire.LIBRARY,
                split(keys),
                1,
                nanos(called),
                nanos(returned),
                GRANTED,
                token,
                nanos(validUntil));
    }

    /** A grant's token is the time of its return. */
    private static Event wire(String keys, long connection, long called, long returned, Outcome outcome) {
        long token = outcome == GRANTED ? returned : 0;
        long validUntil = outcome == GRANTED ? nanos(called + WIRE_LEASE_SECONDS * 1_000) : 0;
        return new Acquire(
                "c1",
                connection,
                split(keys),
                WIRE_LEASE_SECONDS,
                nanos(called),
                nanos(returned),
                outcome,
                token,
                validUntil);
    }

    private static Event release(String key, long token, long called, long returned, ReleaseResult result) {
        return new Event.Release("c1", token, key, nanos(called), nanos(returned), result, true);
    }

    private static List<String> split(String keys) {
        return List.of(keys.split(" "));
    }

    private static long nanos(long millis) {
        return MILLISECONDS.toNanos(millis);
    }
}
