package dev.ticketlock.verification.faults;

import java.util.Locale;
import java.util.function.Function;

/** The faults of a schedule. */
enum FaultKind {
    KILL_LEADER(Injection::killLeader),
    KILL_FOLLOWER(Injection::killFollower),
    KILL_ALL(Injection::killAll),
    KILL_LEADER_OF_STALE_FOLLOWER(Injection::killLeaderOfStaleFollower),
    STOP_LEADER(Injection::stopLeader),
    PAUSE_LEADER(Injection::pauseLeader),
    PAUSE_CLIENT(Injection::pauseClient),
    ISOLATE_LEADER(Injection::isolateLeader),
    CUT_ONE_WAY(Injection::cutOneWay),
    CUT_ONE_LINK(Injection::cutOneLink),
    CUT_CLIENT(Injection::cutClient),
    REPLACE_MEMBER(Injection::replaceMember),
    SNAPSHOT_CATCH_UP(Injection::snapshotCatchUp),
    REPEATED_ELECTIONS(Injection::repeatedElections);

    @SuppressWarnings("ImmutableEnumChecker") // Method references without state.
    private final Function<Injection, String> action;

    FaultKind(Function<Injection, String> action) {
        this.action = action;
    }

    /** Injects the fault, undoes it, and says what it did. */
    String inject(Injection injection) {
        return action.apply(injection);
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
