package dev.ticketlock.server;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One granted key.
 *
 * @param holderAddress null if the holder's connection has closed, or was to another node
 */
public record HeldLock(
        String key,
        long token,
        Duration remaining,
        @Nullable String holderAddress,
        int queueLength) {}
