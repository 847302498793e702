package dev.ticketlock.server.table;

/** The hard limits that the table applies itself. A set counts once for each of its keys. */
public record TableLimits(int keys, int waiters, int waitersPerKey) {
    static final TableLimits NONE = new TableLimits(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);
}
