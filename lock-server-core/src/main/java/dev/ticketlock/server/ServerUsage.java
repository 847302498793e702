package dev.ticketlock.server;

import dev.ticketlock.server.table.TableUsage;

/** How much of its {@link ServerLimits} a server is using. */
public record ServerUsage(int connections, int acquiresInProgress, TableUsage table) {}
