/** Wires the {@code ticketlock} Actuator endpoint where it is exposed. */
@NullMarked
package dev.ticketlock.autoconfigure.endpoint;

import org.jspecify.annotations.NullMarked;
