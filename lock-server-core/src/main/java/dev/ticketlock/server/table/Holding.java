package dev.ticketlock.server.table;

import dev.ticketlock.protocol.LockKey;
import java.time.Duration;

/** One granted key. The connection id lets its bearer withdraw the grant, so it is never shown. */
public record Holding(LockKey key, long token, Duration remaining, long connection, int queueLength) {}
