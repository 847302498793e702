/** The clients that work against the servers, and record what they see. */
@NullMarked
package dev.ticketlock.verification.faults.load;

import org.jspecify.annotations.NullMarked;
