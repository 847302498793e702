package dev.ticketlock.sample.shop;

import org.jspecify.annotations.Nullable;

/**
 * One item sold.
 *
 * @param token the fencing token under which it was sold; null if it was sold without the lock
 */
public record Order(long id, String sku, @Nullable Long token) {}
