/** Frames, keys and the handshake, written once for the client and the server. Not an API for applications. */
@NullMarked
package dev.ticketlock.protocol;

import org.jspecify.annotations.NullMarked;
