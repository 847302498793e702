package dev.ticketlock.server.table;

import java.time.Duration;

/**
 * What a table holds.
 *
 * @param keys held, reserved, or still to be taken by a waiting set
 * @param waiters a set counts once for each of its keys
 * @param quietLeft how long the table will still grant nothing
 */
public record TableUsage(int keys, int grants, int waiters, long lastToken, Duration quietLeft) {}
