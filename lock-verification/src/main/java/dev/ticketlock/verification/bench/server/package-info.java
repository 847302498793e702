/** Starts the servers that the benchmark measures. */
@NullMarked
package dev.ticketlock.verification.bench.server;

import org.jspecify.annotations.NullMarked;
