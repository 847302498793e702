/** What the client and the server share: frames, keys, the handshake, a way to wait. Not an API for applications. */
@NullMarked
package dev.ticketlock.protocol;

import org.jspecify.annotations.NullMarked;
