/** What the benchmark runs, and what it records. */
@NullMarked
package dev.ticketlock.verification.bench.job;

import org.jspecify.annotations.NullMarked;
