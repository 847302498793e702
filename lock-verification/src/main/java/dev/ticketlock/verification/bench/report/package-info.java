/** Turns results into tables, verdicts and a chart. */
@NullMarked
package dev.ticketlock.verification.bench.report;

import org.jspecify.annotations.NullMarked;
