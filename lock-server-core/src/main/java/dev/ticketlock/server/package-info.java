/** The embeddable lock server. */
@NullMarked
package dev.ticketlock.server;

import org.jspecify.annotations.NullMarked;
