package dev.ticketlock.spring.internal.fence;

/** A key, and a token that its row has or is to be raised to. */
record FenceRow(String key, long token) {}
