package dev.ticketlock.verification.faults.check;

import static java.util.stream.Collectors.groupingBy;

import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.verification.faults.history.Event.Acquire;
import dev.ticketlock.verification.faults.history.Event.Release;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Tokens are unique, rise with time, and have no power once they are stale. */
final class TokenChecks {
    private TokenChecks() {}

    static void check(History history, Verdict verdict) {
        checkUnique(history, verdict);
        checkOrderOfCalls(history, verdict);
        history.grantsByKey().values().forEach(grants -> checkOrderOfHolders(grants, history, verdict));
        history.all(Release.class).stream()
                .collect(groupingBy(Release::key))
                .forEach((key, releases) -> checkStaleReleases(key, releases, history, verdict));
    }

    private static void checkUnique(History history, Verdict verdict) {
        Map<Long, Acquire> byToken = new HashMap<>();
        for (Acquire grant : history.grants()) {
            Acquire other = byToken.put(grant.token(), grant);
            if (other != null) {
                verdict.violated(Property.UNIQUE_TOKENS, other + " and " + grant);
            }
        }
    }

    /** Whatever the keys, a call gets a higher token than every grant that had returned before it. */
    private static void checkOrderOfCalls(History history, Verdict verdict) {
        HighestTokens highest = new HighestTokens(history.grants());
        for (Acquire grant : history.grants()) {
            highest.before(grant.called())
                    .filter(earlier -> earlier.token() > grant.token())
                    .ifPresent(earlier -> verdict.violated(Property.RISING_TOKENS, grant + " after " + earlier));
        }
    }

    /** Waiters' calls overlap, so they are ordered by when they held the key. */
    private static void checkOrderOfHolders(List<Acquire> grants, History history, Verdict verdict) {
        HighestTokens highest = new HighestTokens(grants);
        for (Acquire grant : grants) {
            highest.before(grant.returned())
                    .filter(earlier -> earlier.token() > grant.token() && history.wasEverValid(grant))
                    .ifPresent(earlier -> verdict.violated(Property.RISING_TOKENS, grant + " held after " + earlier));
        }
    }

    private static void checkStaleReleases(String key, List<Release> releases, History history, Verdict verdict) {
        HighestTokens highest = new HighestTokens(history.grantsByKey().getOrDefault(key, List.of()));
        for (Release release : releases) {
            Optional<Acquire> successor =
                    highest.before(release.called()).filter(grant -> grant.token() > release.token());
            boolean stale = successor.isPresent() || history.knownEndedBefore(release.token(), release.called());
            if (stale && release.result() == ReleaseResult.RELEASED) {
                verdict.violated(Property.STALE_TOKEN_RELEASES_NOTHING, release.toString());
            } else if (release.result() == ReleaseResult.NOT_HELD
                    && successor.isPresent()
                    && release.returned() < history.validityEnd(successor.get())) {
                verdict.saw(Evidence.STALE_RELEASES);
            }
        }
    }

    /** The grant with the highest token that had been handed over at each time. */
    private static final class HighestTokens {
        private final NavigableMap<Long, Acquire> byTime = new TreeMap<>();

        HighestTokens(List<Acquire> grantsInOrderOfHandover) {
            long highest = Long.MIN_VALUE;
            for (Acquire grant : grantsInOrderOfHandover) {
                if (grant.token() > highest) {
                    highest = grant.token();
                    byTime.put(grant.returned(), grant);
                }
            }
        }

        Optional<Acquire> before(long time) {
            return Optional.ofNullable(byTime.lowerEntry(time)).map(Map.Entry::getValue);
        }
    }
}
