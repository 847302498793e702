package dev.ticketlock.verification.faults.check;

import static java.util.Comparator.comparingLong;

import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.verification.faults.history.Event;
import dev.ticketlock.verification.faults.history.Event.Acquire;
import dev.ticketlock.verification.faults.history.Event.Outcome;
import dev.ticketlock.verification.faults.history.Event.Release;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The events of a run, indexed for the checks. */
final class History {
    private final List<Event> events;
    private final Map<Holder, NavigableMap<Long, Release>> releasesByCall = new HashMap<>();
    private final Map<Long, Long> firstAnswerByToken = new HashMap<>();
    private final List<Acquire> grants;
    private final Map<String, List<Acquire>> grantsByKey;
    private final Map<String, List<Acquire>> acquiresByKey;

    private record Holder(String client, long token) {}

    History(List<Event> events) {
        this.events = events;
        all(Release.class).forEach(this::index);
        List<Acquire> acquires = all(Acquire.class).stream()
                .sorted(comparingLong(Acquire::returned))
                .toList();
        grants = acquires.stream()
                .filter(acquire -> acquire.outcome() == Outcome.GRANTED)
                .toList();
        grantsByKey = byKey(grants);
        acquiresByKey = byKey(acquires);
    }

    /** In the order of recording. */
    <T extends Event> List<T> all(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** In the order of hand-over. */
    List<Acquire> grants() {
        return grants;
    }

    /** In the order of hand-over. A set is listed under each of its keys. */
    Map<String, List<Acquire>> grantsByKey() {
        return grantsByKey;
    }

    /** In the order of their return, whatever the outcome. */
    Map<String, List<Acquire>> acquiresByKey() {
        return acquiresByKey;
    }

    Optional<Release> firstRelease(Acquire grant) {
        return Optional.ofNullable(releasesByCall.get(new Holder(grant.client(), grant.token())))
                .map(releases -> releases.ceilingEntry(grant.returned()))
                .map(Map.Entry::getValue);
    }

    /** A ticket is valid from its hand-over until its own {@code remaining()} ends or its release is called. */
    long validityEnd(Acquire grant) {
        return Math.min(
                grant.validUntil(), firstRelease(grant).map(Release::called).orElse(Long.MAX_VALUE));
    }

    /** A ticket may arrive with no time left. */
    boolean wasEverValid(Acquire grant) {
        return validityEnd(grant) > grant.returned();
    }

    /** Whether the server had said, before this time, that the token holds nothing any more. */
    boolean knownEndedBefore(long token, long time) {
        return firstAnswerByToken.getOrDefault(token, Long.MAX_VALUE) < time;
    }

    private void index(Release release) {
        releasesByCall
                .computeIfAbsent(new Holder(release.client(), release.token()), unused -> new TreeMap<>())
                .put(release.called(), release);
        if (release.result() != ReleaseResult.UNCONFIRMED) {
            firstAnswerByToken.merge(release.token(), release.returned(), Math::min);
        }
    }

    private static Map<String, List<Acquire>> byKey(List<Acquire> acquires) {
        Map<String, List<Acquire>> byKey = new HashMap<>();
        for (Acquire acquire : acquires) {
            for (String key : acquire.keys()) {
                byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(acquire);
            }
        }
        return byKey;
    }
}
