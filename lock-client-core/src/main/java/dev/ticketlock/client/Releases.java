package dev.ticketlock.client;

import dev.ticketlock.protocol.Protocol;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The releases that have no answer yet. Any connection may carry and answer one. Guarded by the session's lock. */
final class Releases {
    static final long WARNING_INTERVAL = 10 * Durations.SECOND;

    private final Health health;
    private final Completions completions;
    private final Map<Long, Release> byToken = new LinkedHashMap<>();
    private final Queue<Release> unsent = new ArrayDeque<>();
    private int compensating;
    private long nextWarningAt;

    Releases(Health health, Completions completions) {
        this.health = health;
        this.completions = completions;
    }

    boolean isEmpty() {
        return byToken.isEmpty();
    }

    int compensating() {
        return compensating;
    }

    void add(Release release) {
        compensating += release.compensating ? 1 : 0;
        unsent.add(release);
        Release sameToken = byToken.put(release.token, release);
        if (sameToken != null) {
            // Only a server that has lost its state repeats a token.
            settle(sameToken, ReleaseResult.UNCONFIRMED);
        }
    }

    void answered(long token, boolean wasHeld) {
        Release release = byToken.remove(token);
        if (release != null) {
            settle(release, wasHeld ? ReleaseResult.RELEASED : ReleaseResult.NOT_HELD);
        }
    }

    void sendAllAgain() {
        unsent.clear();
        unsent.addAll(byToken.values());
    }

    /** Says whether all of them fitted. */
    boolean appendTo(Connection connection) {
        while (!unsent.isEmpty() && connection.hasRoom(Protocol.MAX_FRAME_BYTES)) {
            connection.append(unsent.remove());
        }
        return unsent.isEmpty();
    }

    /** Gives up on those that are out of time, and returns the oldest of the others, if any. */
    @Nullable
    Release expire(long now) {
        Release oldest = null;
        for (Iterator<Release> all = byToken.values().iterator(); all.hasNext(); ) {
            Release release = all.next();
            if (now >= release.deadline()) {
                all.remove();
                settle(release, ReleaseResult.UNCONFIRMED);
            } else if (oldest == null || release.startedAt < oldest.startedAt) {
                oldest = release;
            }
        }
        unsent.removeIf(Release::isSettled);
        return oldest;
    }

    private void settle(Release release, ReleaseResult result) {
        compensating -= release.compensating ? 1 : 0;
        if (result == ReleaseResult.UNCONFIRMED) {
            (release.compensating ? health.droppedCompensations : health.unconfirmedReleases).incrementAndGet();
            release.warn = release.startedAt >= nextWarningAt;
            nextWarningAt = release.warn ? release.startedAt + WARNING_INTERVAL : nextWarningAt;
        }
        release.settle(result);
        completions.add(release);
    }
}
