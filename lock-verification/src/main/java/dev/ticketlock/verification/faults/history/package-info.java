/** What a run observed, and the files that hold it. */
@NullMarked
package dev.ticketlock.verification.faults.history;

import org.jspecify.annotations.NullMarked;
