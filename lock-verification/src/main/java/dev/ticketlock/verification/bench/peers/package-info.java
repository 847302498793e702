/** The locks that TicketLock is compared with, each set up for its best speed. */
@NullMarked
package dev.ticketlock.verification.bench.peers;

import org.jspecify.annotations.NullMarked;
