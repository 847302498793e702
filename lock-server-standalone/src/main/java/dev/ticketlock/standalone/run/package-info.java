/** Runs a command under a lock. */
@NullMarked
package dev.ticketlock.standalone.run;

import org.jspecify.annotations.NullMarked;
