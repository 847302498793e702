/** The ways into TicketLock. */
@NullMarked
package dev.ticketlock.verification.bench.ours;

import org.jspecify.annotations.NullMarked;
