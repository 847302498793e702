/** Wiring for Mono and Flux methods. */
@NullMarked
package dev.ticketlock.autoconfigure.reactive;

import org.jspecify.annotations.NullMarked;
