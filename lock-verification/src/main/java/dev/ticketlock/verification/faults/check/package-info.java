/** Judges a history. It does no I/O, and reports only what the history proves. */
@NullMarked
package dev.ticketlock.verification.faults.check;

import org.jspecify.annotations.NullMarked;
