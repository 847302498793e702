/** Measurements other than a workload's speed: memory, crowds, delays and start-up. */
@NullMarked
package dev.ticketlock.verification.bench.probe;

import org.jspecify.annotations.NullMarked;
