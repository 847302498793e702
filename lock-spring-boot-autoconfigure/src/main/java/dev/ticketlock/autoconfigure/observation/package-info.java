/** Wires the meters and the observations where the application has a registry for them. */
@NullMarked
package dev.ticketlock.autoconfigure.observation;

import org.jspecify.annotations.NullMarked;
