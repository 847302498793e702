/** Wires TicketLock from the {@code ticketlock.*} properties. */
@NullMarked
package dev.ticketlock.autoconfigure;

import org.jspecify.annotations.NullMarked;
