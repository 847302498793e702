/** Sockets to commands and replies to sockets, on one event loop. */
@NullMarked
package dev.ticketlock.server.front;

import org.jspecify.annotations.NullMarked;
