package dev.ticketlock.client;

import org.jspecify.annotations.Nullable;

/**
 * A snapshot of a client, for health checks and metrics. The counts only rise.
 *
 * @param connected whether a server has accepted the current connection
 * @param server the {@code host:port} in use, or else the one tried last
 * @param lastFailure why a connection last failed or could not be made; null if none has. It is a {@link
 *     LockAuthenticationException} when the token or a certificate was refused
 * @param connectionsMade the connections that a server accepted
 * @param unconfirmedReleases the releases that ended as {@link ReleaseResult#UNCONFIRMED}
 * @param droppedCompensations the withdrawals, and the releases of grants that nobody received, that were given up
 *     for lack of room or time. Each may have left a key taken until its lease ended
 */
public record ClientStatus(
        boolean connected,
        String server,
        @Nullable Throwable lastFailure,
        long connectionsMade,
        long unconfirmedReleases,
        long droppedCompensations) {}
